// Gao et al.'s baseline on VUA: bilstm_ve_vua without VE.
(import 'bilstm_ve_vua.jsonnet') {
  inputs:: (import 'gao.jsonnet').inputs,
}

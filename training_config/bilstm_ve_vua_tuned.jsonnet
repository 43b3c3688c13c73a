// bilstm_ve_vua with settings that were chosen on VUA's dev data, and not on MOH-X's.
(import 'bilstm_ve_vua.jsonnet') + (import 'lib/annotated_only.libsonnet') {
  epochs:: 7,

  validation_data_path: 'vua18/dev-clean',

  model+: { encoder+: { hidden_size: 300 }, input_dropout: 0.3, dropout: 0.3, metaphor_weight: 1.5 },
}

// Both papers' features: VE, the Lancaster norms, and norms predicted for every word.
local input = import 'lib/inputs.libsonnet';

(import 'bilstm_ve.jsonnet') {
  inputs+:: { norms: input.norms(), sensorimotor: input.sensorimotor() },
}

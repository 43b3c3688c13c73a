// VE graded by the counts, in place of its two extremes.
local input = import 'lib/inputs.libsonnet';

(import 'bilstm_ve.jsonnet') {
  inputs+:: { visibility: input.graded_visibility(50) },
}

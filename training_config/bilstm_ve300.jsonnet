// VE 300 wide.
local input = import 'lib/inputs.libsonnet';

(import 'bilstm_ve.jsonnet') {
  inputs+:: { visibility: input.visibility(300) },
}

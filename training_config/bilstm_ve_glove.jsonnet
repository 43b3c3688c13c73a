// BERT, VE and GloVe.
local input = import 'lib/inputs.libsonnet';

(import 'bilstm_ve.jsonnet') {
  inputs+:: { glove: input.glove() },
}

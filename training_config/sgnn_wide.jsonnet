// SGNN with the tuned tagger's settings, and bert-large-cased's embedding layer as wide vectors.
local input = import 'lib/inputs.libsonnet';

(import 'bilstm_ve_vua_tuned.jsonnet') {
  inputs:: (import 'sgnn.jsonnet').inputs { table: input.bert(layers=[0]) },
}

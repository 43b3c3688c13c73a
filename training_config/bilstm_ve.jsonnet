// The main job: frozen BERT and Visibility Embeddings into a BiLSTM, on MOH-X fold 0.
local input = import 'lib/inputs.libsonnet';

(import 'lib/bilstm.libsonnet') {
  inputs:: { bert: input.bert(), visibility: input.visibility(50) },
}

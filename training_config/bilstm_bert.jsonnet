// Ablation: BERT alone.
local input = import 'lib/inputs.libsonnet';

(import 'lib/bilstm.libsonnet') {
  inputs:: { bert: input.bert() },
}

// Gao et al.'s baseline tagger, with BERT standing in for ELMo.
local input = import 'lib/inputs.libsonnet';

(import 'lib/bilstm.libsonnet') {
  inputs:: { bert: input.bert(), glove: input.glove() },
}

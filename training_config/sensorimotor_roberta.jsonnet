// The regressors, trained where the contrast models use them: on RoBERTa's last layer.
local input = import 'lib/inputs.libsonnet';

(import 'sensorimotor.jsonnet') {
  inputs:: { word: input.spaces['roberta-last'] },
  model+: { standardise: true },
}

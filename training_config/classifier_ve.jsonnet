// The attention target classifier of Kehat and Pustejovsky (2020), with BERT standing in for ELMo.
local input = import 'lib/inputs.libsonnet';

(import 'lib/experiment.libsonnet') {
  data:: 'mohx/fold0',
  reader:: 'metaphor_target',
  inputs:: {
    bert: input.bert(),
    glove: input.glove(),
    visibility: input.visibility(50),
    target: input.target_indicator(50),
  },
  epochs:: 15,
  batch_size:: 10,
  learning_rate:: 0.028,

  model: {
    type: 'metaphor_classifier',
    text_field_embedder: $.embedder,
    encoder: { type: 'lstm', hidden_size: 300, bidirectional: true },
    feedforward: { num_layers: 1, hidden_dims: 100, activations: 'relu' },
    input_dropout: 0.3,
    dropout: 0.2,
  },
  trainer+: { optimizer: { type: 'sgd', lr: $.learning_rate, momentum: 0.9 }, grad_norm: 5 },
}

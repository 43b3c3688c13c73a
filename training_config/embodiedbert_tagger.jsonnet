// EmbodiedBERT's contrasts for every word, from one encoder pass a sentence, on VUA-18.
(import 'lib/contrast.libsonnet') + (import 'lib/annotated_only.libsonnet') {
  contrasts:: ['spv', 'mip_sm'],
  regressors:: 'roberta-last',
  basic_meaning:: 'word_alone',
  reader:: 'metaphor_sequence',
  data:: 'vua18',
  epochs:: 2,
  learning_rate:: 6e-5,
  warmup:: 0.1,

  data_loader: { batch_sampler: { type: 'max_pieces', max_tokens: 448 } },

  model+: {
    type: 'contrast_tagger',
    encoder+: { train_embeddings: false, dropout: 0 },
    basic_meaning: { type: $.basic_meaning, model_name: $.model_name, precision: $.precision },
    head+: { hidden_dim: 256, activation: 'gelu', dropout: 0.1 },
    metaphor_weight: 1.5,
  },
  trainer+: {
    grad_norm: 1,
    optimizer+: { weight_decay: 0.01, parameter_groups: [[['^head\\.'], { lr: 5e-4 }]] },
  },
}

// A sequence tagger for Spanish. For another language, change `language` and the three data paths.
(import 'embodiedbert_tagger_lora.jsonnet') {
  language:: 'es',
  model_name:: (import 'lib/inputs.libsonnet').xlm_roberta_base,
  contrasts:: ['spv', 'mip'],  // The sensorimotor regressors are for English.
  epochs:: 3,
  learning_rate:: 7e-4,

  train_data_path: 'cometa/train',
  validation_data_path: 'cometa/dev',
  test_data_path: 'cometa/test',

  dataset_reader+: { language: $.language, leave_out: {} },
  validation_dataset_reader+: { language: $.language },
  data_loader+: { batch_sampler+: { max_tokens: 640 } },
  model+: {
    encoder+: { adapter_rank: 16 },
    basic_meaning+: { layer: 0 },
    scheme: 'strict',
    metaphor_weight: 2,
  },
  trainer+: { no_grad: ['layer\\.[0-3]\\.'] },  // A sixth less work: the lowest layers stay as they are.
}

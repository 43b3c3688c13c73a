// A one-pass tagger for Spanish. For another language, change `language` and the three data paths.
(import 'embodiedbert_tagger.jsonnet') {
  language:: 'es',
  model_name:: (import 'lib/inputs.libsonnet').xlm_roberta_base,
  contrasts:: ['spv', 'mip'],  // The sensorimotor regressors are for English.
  epochs:: 6,
  learning_rate:: 4e-5,

  train_data_path: 'cometa/train',
  validation_data_path: 'cometa/dev',
  test_data_path: 'cometa/test',

  dataset_reader+: { language: $.language, leave_out: {} },
  validation_dataset_reader+: { language: $.language },
  data_loader+: { batch_sampler+: { max_tokens: 768 } },
  model+: {
    encoder+: { dropout: 0.1 },
    basic_meaning+: { layer: 0 },
    scheme: 'strict',
    metaphor_weight: 3,
  },
}

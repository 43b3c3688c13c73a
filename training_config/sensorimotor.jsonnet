// EmbodiedBERT's 11 regressors, from BERT's layer 0 to the Lancaster norms.
local input = import 'lib/inputs.libsonnet';

(import 'lib/experiment.libsonnet') {
  data:: 'lancaster/fold0',
  inputs:: { word: input.spaces['bert-layer0'] },
  epochs:: 40,
  batch_size:: 128,

  dataset_reader+: { type: 'lancaster_norms', vocabulary_of: input.bert_base_uncased },
  data_loader: { batch_size: $.batch_size, shuffle: true },
  validation_data_loader: { batch_size: 512 },
  model: {
    type: 'sensorimotor_regressor',
    text_field_embedder: $.embedder,
    projection: { hidden_dims: [384, 192], dropout: 0.2 },
  },
  trainer+: {
    validation_metric: '-loss',
    patience: 15,
    learning_rate_scheduler: { type: 'reduce_on_plateau', mode: 'max', factor: 0.1, patience: 10 },
  },
}

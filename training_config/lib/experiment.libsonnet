// What every experiment shares. Fields with `::` are settings that a config can change.
{
  data:: error 'set data:: to a name with train, dev and test parts, such as "mohx/fold0"',
  reader:: 'metaphor_sequence',
  inputs:: {},  // From inputs.libsonnet.
  seed:: 13,
  epochs:: 10,
  batch_size:: 16,
  learning_rate:: 1e-3,

  indexers:: { [name]: $.inputs[name].indexer for name in std.objectFields($.inputs) },
  embedder:: {
    token_embedders: { [name]: $.inputs[name].embedder for name in std.objectFields($.inputs) },
  },

  random_seed: $.seed,
  numpy_seed: $.seed,
  pytorch_seed: $.seed,

  train_data_path: $.data + '/train',
  validation_data_path: $.data + '/dev',
  test_data_path: $.data + '/test',
  evaluate_on_test: true,
  datasets_for_vocab_creation: ['train'],

  dataset_reader: { type: $.reader, token_indexers: $.indexers },
  data_loader: {
    batch_sampler: { type: 'bucket', batch_size: $.batch_size, sorting_keys: ['tokens'] },
  },
  validation_data_loader: {
    batch_sampler: {
      type: 'bucket',
      batch_size: 64,
      sorting_keys: ['tokens'],
      padding_noise: 0,
      shuffle: false,
    },
  },

  trainer: {
    type: 'resumable',
    cuda_device: -1,
    num_epochs: $.epochs,
    validation_metric: '+f1',
    optimizer: { type: 'fused_adamw', lr: $.learning_rate },
    checkpointer: { keep_most_recent_by_count: 1 },
    run_confidence_checks: false,
  },
}

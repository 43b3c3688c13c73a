// Goes on training the shipped model on your own labelled sentences:
//   allennlp train training_config/continue_base.jsonnet -o '{train_data_path: "mine.csv"}'
// With a validation_data_path too, the best epoch is kept, and otherwise the last.
(import 'base.jsonnet') {
  epochs:: 3,
  learning_rate:: 2e-4,

  train_data_path: 'sample/train',
  validation_data_path: null,
  test_data_path: null,
  dataset_reader+: { leave_out: {} },
  model+: { pretrained_file: 'base', teacher: null },
  trainer+: { optimizer+: { parameter_groups: [] } },
}

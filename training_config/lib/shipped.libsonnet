// What the shipped models share. `allennlp export-model` makes resources/NAME.safetensors from a run.
(import '../embodiedbert_tagger_lora.jsonnet') {
  indexers+:: { pieces+: { mend: true } },
  train_data_path: 'vua20/train',
  validation_data_path: 'vua18/dev-clean',
  test_data_path: null,
  evaluate_on_test: false,
}

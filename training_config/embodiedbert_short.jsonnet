// EmbodiedBERT on its paper's training set, in a twentieth of the steps. Its sentence encoder and its head
// start from a run of embodiedbert_start, so it is not the paper's training.
(import 'embodiedbert.jsonnet') {
  data:: 'vua18-melbert',
  epochs:: 1,
  learning_rate:: 1e-5,
  warmup:: 0.1,

  validation_data_path: null,
  data_loader+: { batches_per_epoch: 300 },  // Of 2,040, in random order.
  model+: { pretrained_file: 'runs/embodiedbert_start', metaphor_weight: 1.5 },
  trainer+: { grad_norm: 1 },
}

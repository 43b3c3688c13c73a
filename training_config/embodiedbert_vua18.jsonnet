// EmbodiedBERT's published training: every target of VUA-18, for three epochs.
// What the paper leaves open follows its authors' code. Nothing is chosen on any data:
// there is no dev set, so the last epoch is kept, and the threshold is 0.5.
(import 'embodiedbert.jsonnet') {
  data:: 'vua18-melbert',
  validation_data_path: null,
  model+: { metaphor_weight: 3 },
  trainer+: {
    grad_norm: 1,
    optimizer+: { weight_decay: 0.01, parameter_groups: [[['bias', 'LayerNorm'], { weight_decay: 0 }]] },
    checkpointer+: { save_every_num_batches: null, save_every_num_seconds: 900 },
  },
}

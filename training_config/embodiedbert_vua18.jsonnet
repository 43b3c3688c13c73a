// EmbodiedBERT's published training: every target of VUA-18, for three epochs. It wants a GPU.
(import 'embodiedbert.jsonnet') {
  data:: 'vua18-melbert',
  validation_data_path: 'vua18-melbert/dev-clean',
  trainer+: { checkpointer+: { save_every_num_batches: null, save_every_num_seconds: 900 } },
}

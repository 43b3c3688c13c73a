// EmbodiedBERT's published training on VUA-20.
(import 'embodiedbert_vua18.jsonnet') {
  data:: 'vua20',
  train_data_path: 'vua20/train-full',
}

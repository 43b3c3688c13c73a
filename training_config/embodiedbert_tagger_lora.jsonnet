// The sequence tagger, with the encoder trained through low-rank adapters.
(import 'embodiedbert_tagger.jsonnet') {
  learning_rate:: 6e-4,
  model+: { encoder+: { adapter_rank: 8 } },
}

// EmbodiedBERT with the choices that its authors' code makes, where the paper says otherwise.
(import 'embodiedbert.jsonnet') {
  batch_size:: 32,
  model+: { shared_encoder: true, metaphor_weight: 3, head+: { two_way: true } },
  trainer+: { grad_norm: 1, optimizer+: { weight_decay: 0.01 } },
}

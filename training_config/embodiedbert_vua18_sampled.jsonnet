// The same training on a quarter of the targets, for a CPU. Each target that is drawn is weighted,
// so the expected gradient is that of the whole data.
(import 'embodiedbert_vua18.jsonnet') {
  data_loader+: {
    batch_sampler+: { type: 'importance_sampled', share: 0.25, guide: 'mini', padding_noise: 0.01 },
  },
  validation_data_loader+: { batch_sampler+: { padding_noise: 0 } },
  // As in the authors' code. Unclipped, a few large gradients can make the encoder collapse.
  trainer+: { grad_norm: 1 },
}

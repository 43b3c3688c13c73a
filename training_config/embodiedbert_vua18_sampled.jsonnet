// The paper's schedule on a quarter of VUA-18's targets. Each target that is drawn is weighted,
// so the expected gradient is that of the whole data.
(import 'embodiedbert.jsonnet') {
  data:: 'vua18-melbert',
  validation_data_path: 'vua18-melbert/dev-clean',
  data_loader+: {
    batch_sampler+: { type: 'importance_sampled', share: 0.25, guide: 'mini', padding_noise: 0.01 },
  },
  validation_data_loader+: { batch_sampler+: { padding_noise: 0 } },
  trainer+: {
    grad_norm: 1,  // Unclipped, a few large gradients can make the encoder collapse.
    checkpointer+: { save_every_num_batches: null, save_every_num_seconds: 900 },
  },
}

// The same training, sized for two cores without bfloat16. Both kinds of sampling below are weighted,
// so the expected gradient is that of the whole data.
(import 'embodiedbert_vua18.jsonnet') {
  validation_data_path: 'vua18-melbert/dev-sample',
  data_loader+: {
    batch_sampler+: { type: 'importance_sampled', share: 0.15, guide: 'mini', padding_noise: 0.01 },
  },
  validation_data_loader+: { batch_sampler+: { padding_noise: 0 } },
  model+: { gradient_share: 0.25 },
}

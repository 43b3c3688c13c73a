// The shipped model `base`. It starts from roberta-base, and its marks are taught by `large`.
(import '../lib/shipped.libsonnet') + (import '../lib/values.libsonnet') {
  final:: true,
  fitted:: true,
  contrasts:: ['spv', 'mip'],
  epochs:: 3,

  data_loader+: { batch_sampler+: { max_tokens: 768 } },
  model+: {
    encoder+: { adapter_rank: 32, depth: 9 },
    basic_meaning+: { layer: 0 },  // So a word that is new to the model needs no pass of the encoder.
    teacher: { pretrained_file: 'large', heads: [], share: 0.7, overruled_by: ['mappings/train', 'figurative/train'] },
    description: { pretrained_file: 'lancaster', layer: 6, penalty: 0.1, own_share: 0.3 },
  },
}

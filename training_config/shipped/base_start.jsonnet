// Where base_distilled starts, and one of the teachers. It learns from the labels alone.
(import '../lib/shipped.libsonnet') + (import '../lib/values.libsonnet') {
  final:: true,
  contrasts:: ['spv', 'mip'],

  data_loader+: { batch_sampler+: { max_tokens: 768 } },
  model+: {
    encoder+: { adapter_rank: 16 },
    basic_meaning+: { layer: 0 },  // So a word that is new to the model needs no pass of the encoder.
    teacher: null,
    description: { pretrained_file: 'lancaster', layer: 6, penalty: 0.1, own_share: 0.3 },
  },
}

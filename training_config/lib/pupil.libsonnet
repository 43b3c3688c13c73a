// Goes on from a packed model of the same shape, and learns what several models say together, of
// VUA and of text that has no labels. Give it that model's `model_name` and `adapter_rank` too.
(import 'shipped.libsonnet') + (import 'values.libsonnet') {
  start:: error 'set start:: to a packed model, such as "base"',
  teachers:: error 'set teachers:: to a list of packed models',
  final:: true,
  fitted:: true,
  contrasts:: ['spv', 'mip'],
  epochs:: 1,
  learning_rate:: 4e-4,
  thinning:: 1,  // With 2, half as much of that text.

  dataset_reader+: {
    mixed_in+: [
      { text: 'brown', every: 6 * $.thinning },
      { text: 'state-union', every: 8 * $.thinning },
      { text: 'inaugural', every: 6 * $.thinning },
      { data: 'lcc-en/train', to: 'lcc', every: 4 * $.thinning },
    ],
  },
  data_loader+: { batch_sampler+: { max_tokens: 768 } },
  model+: {
    pretrained_file: $.start,
    basic_meaning+: { layer: 0 },  // So a word that is new to the model needs no pass of the encoder.
    teacher: { pretrained_file: $.teachers, share: 0.8 },
    word_values+: { lcc+: { weight: 0.05 } },
    description: { pretrained_file: 'lancaster', layer: 6, penalty: 0.1, own_share: 0.3 },
  },
}

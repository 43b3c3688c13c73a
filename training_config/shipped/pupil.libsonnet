// What the shipped English models share. Most of their text has no labels but the teachers'.
(import '../lib/shipped.libsonnet') + (import '../lib/values.libsonnet') {
  final:: true,
  contrasts:: ['spv', 'mip'],
  teachers:: ['runs/teacher-%d.safetensors' % seed for seed in [13, 14, 15]],

  dataset_reader+: {
    mixed_in+: [{ data: $.train_data_path, transcript: true }]
               + [{ text: name } for name in ['brown', 'inaugural', 'state-union']],
  },
  data_loader+: { batch_sampler+: { max_tokens: 4096 } },
  model+: {
    basic_meaning+: { layer: 0 },  // So a word that is new to the model costs no more than another.
    teacher: { pretrained_file: $.teachers, share: 0.85 },
    word_values+: { domain+: { weight: 0.2 } },
    description: { pretrained_file: 'lancaster' },
  },
}

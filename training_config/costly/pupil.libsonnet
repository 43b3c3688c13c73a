// What the teachers' pupils share. Most of their text has no labels but the teachers'.
(import '../shipped/base.jsonnet') {
  teachers:: ['runs/teacher-%d.safetensors' % seed for seed in [13, 14, 15]],

  dataset_reader+: {
    mixed_in+: [{ data: 'lcc-en/train', to: 'lcc' }, { data: $.train_data_path, transcript: true }]
               + [{ text: name } for name in ['brown', 'inaugural', 'state-union']],
  },
  data_loader+: { batch_sampler+: { max_tokens: 4096 } },
  model+: {
    teacher: { pretrained_file: $.teachers, share: 0.85 },
    word_values+: { domain+: { weight: 0.2 } },
  },
}

// The shipped model `multilingual`. Its own score learns VUA's line, and each other corpus's line
// has a head.
(import '../lib/shipped.libsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').xlm_roberta_base,
  contrasts:: ['spv', 'mip'],
  epochs:: 2,
  learning_rate:: 7e-4,
  slovene:: true,

  train_data_path: 'vua20/train-full',
  validation_data_path: null,
  dataset_reader+: {
    type: 'metaphor_mixture',
    mixed_in: [
      { data: 'cometa/train', to: 'strict' },
      { data: 'meta4xnli-es/train', to: 'strict' },
      { data: 'meta4xnli-en/train', to: 'strict', every: 3 },
    ] + [
      { data: 'lcc-%s/train' % code, to: 'lcc', every: 6, around: 7 }
      for code in ['en', 'es', 'ru']
    ] + (if $.slovene then [{ data: 'komet/train', to: 'komet', every: 4 }] else []),
  },
  data_loader+: { batch_sampler+: { max_tokens: 640 } },
  model+: {
    encoder+: { adapter_rank: 16 },
    basic_meaning+: { layer: 0 },
    scheme: 'broad',
    word_values: {
      strict: { type: 'scheme', metaphor_weight: 3 },
      [if $.slovene then 'komet']: { type: 'scheme', weight: 0.5, metaphor_weight: 2, threshold: 0.4 },
      lcc: { type: 'scheme', training_only: true, weight: 0.1 },
    },
    // Those on which XLM-R was pretrained.
    languages: std.split(
      'af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he hi '
      + 'hr hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl no om or '
      + 'pa pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh',
      ' '
    ),
  },
  trainer+: { optimizer+: { parameter_groups+: [[['^word_values\\.'], { lr: 1e-3 }]] } },
}

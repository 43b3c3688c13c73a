// One model for many languages. Its own score learns VUA's line, and each other corpus's line has a
// head. Choose the thresholds of those on `cometa/dev` and `komet/dev`.
(import '../lib/shipped.libsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').xlm_roberta_base,
  contrasts:: ['spv', 'mip'],
  epochs:: 4,
  learning_rate:: 5e-4,
  slovene:: true,

  train_data_path: 'vua20/train-full',
  validation_data_path: null,
  dataset_reader+: {
    type: 'metaphor_mixture',
    mixed_in: [
      { data: 'cometa/train', to: 'strict', times: 2 },
      { data: 'meta4xnli-es/train', to: 'strict', times: 2 },
      { data: 'meta4xnli-en/train', to: 'strict' },
    ] + [
      { data: 'lcc-%s/train' % code, to: 'lcc', every: 2 }
      for code in ['en', 'es', 'ru']
    ] + (if $.slovene then [{ data: 'komet/train', to: 'komet' }] else []),
  },
  data_loader+: { batch_sampler+: { max_tokens: 2048 } },
  model+: {
    encoder+: { adapter_rank: 24, dropout: 0.1 },
    basic_meaning+: { layer: 0 },
    scheme: 'broad',
    word_values: {
      strict: { type: 'scheme', weight: 2, metaphor_weight: 2, threshold: 0.5 },
      lcc: { type: 'scheme', training_only: true, weight: 0.2 },
      [if $.slovene then 'komet']: { type: 'scheme', weight: 0.7, metaphor_weight: 1.5, threshold: 0.5 },
    },
    // Those on which XLM-R was pretrained.
    languages: std.split(
      'af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he hi '
      + 'hr hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl no om or '
      + 'pa pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh',
      ' '
    ),
  },
  trainer+: { optimizer+: { parameter_groups+: [[['^word_values\\.'], { lr: 5e-4 }]] } },
}

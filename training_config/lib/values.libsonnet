// Add this to a sequence tagger for English. It gives each word a part of speech, a novelty and a
// source domain, and trains on the corpora that have them.
{
  final:: false,  // With true, the dev sentences are trained on too, and the last epoch is kept.
  fitted:: false,  // With true, novelty and domains are regressions on the trained encoder.
  local part = if $.final then '/train-full' else '/train',
  local fit(data, penalty) =
    if $.fitted then { reads_basic_meaning: true, fit: { data: data, penalty: penalty, around: 5 } } else {},

  train_data_path: 'vua20' + part,
  validation_data_path: if $.final then null else 'vua18/dev-clean',
  dataset_reader+: {
    type: 'metaphor_mixture',
    mixed_in: [
      { data: name, to: 'pos' }
      for name in ['vua18/train'] + (if $.final then ['vua18/dev'] else [])
    ] + if $.fitted then [] else [
      { data: 'vua-novelty' + part, to: 'novelty' },
      { data: 'lcc-source/train', to: 'domain' },
    ],
  },
  model+: {
    scheme: 'broad',
    word_values: {
      pos: {
        type: 'classes',
        labels: std.split('ADJ ADP ADV CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SYM VERB X', ' '),
        weight: 0.2,
      },
      novelty: { type: 'rating', low: -1, high: 1, of_metaphors: true, weight: 1.5 } + fit('vua-novelty' + part, 1),
      domain: { type: 'domain', sure: 0.7, of_metaphors: true, weight: 0.1 } + fit('lcc-source/train', 0.004),
      lcc: { type: 'scheme', training_only: true, weight: 0.1 },  // For a config that mixes in lcc-en.
    },
  },
  trainer+: {
    optimizer+: { parameter_groups+: [[['^word_values\\.'], { lr: 1e-3 }]] },
  },
}

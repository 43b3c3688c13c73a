// Add this to a sequence tagger for English. It gives each word the values of the shipped models,
// and trains on the corpora that have them.
{
  final:: false,  // With true, VUA's dev sentences are trained on too, and the last epoch is kept.
  fitted:: false,  // With true, novelty and sources are fitted again to the trained encoder.
  local part = if $.final then '/train-full' else '/train',
  local fit(options) = if $.fitted then { fit: options } else {},

  train_data_path: 'vua20' + part,
  validation_data_path: if $.final then null else 'vua18/dev-clean',
  dataset_reader+: {
    type: 'metaphor_mixture',
    mixed_in: [
      { data: 'mappings/train', to: ['salience', 'target_domain', 'domain', 'topic', 'expression'] },
      { data: 'figurative/train', to: ['label', 'topic', 'metaphor_type'] },
      { data: 'vua18/train', to: 'pos', every: 2 },
      { data: 'lcc-source/train', to: 'domain', every: 4, around: 6 },
      { data: 'gordon/train', to: 'topic', around: 8 },
    ] + if $.fitted then [] else [{ data: 'vua-novelty' + part, to: 'novelty' }],
  },
  model+: {
    scheme: 'broad',
    word_values: {
      pos: {
        type: 'classes',
        labels: std.split('ADJ ADP ADV CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SYM VERB X', ' '),
        weight: 0.2,
      },
      novelty: { type: 'rating', low: -1, high: 1, of_metaphors: true, reads_basic_meaning: true, weight: 1.5 }
               + fit({ data: 'vua-novelty' + part, penalty: 1, around: 5 }),
      salience: { type: 'chance', of_metaphors: true, reads_basic_meaning: true, weight: 0.5 },
      domain: { type: 'domain', count: 117, lexicon_weight: 1, of_metaphors: true, reads_basic_meaning: true, weight: 0.3 }
              + fit({
                data: 'lcc-source/train',
                also: ['lcc-source/train', 'mappings/train'],  // So LCC, the smaller, counts twice.
                lexicon_words_in: ['figurative/train', 'vua18/train'],
                around: 8,
                penalty: 0.006,
              }),
      target_domain: { type: 'classes', labels: import 'targets.libsonnet', sure: 0.2, of_metaphors: true, weight: 0.5 },
      topic: { type: 'pointer', weight: 0.15 },
      expression: { type: 'span', weight: 2 },
      metaphor_type: { type: 'classes', labels: ['other', 'direct', 'signal'], weight: 0.3 }
                     + fit({ data: 'vua-types/train', also: ['figurative/train'], penalty: 0.0003 }),
    },
  },
  trainer+: {
    optimizer+: { parameter_groups+: [[['^word_values\\.'], { lr: 2e-3 }]] },
  },
}

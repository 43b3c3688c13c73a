// Add this to a distilled model's config. It continues from that model, exported to `start`, and
// adds heads for each metaphor's source, topic and type. `scripts/label_topics.py` writes
// topics.tagged, and `scripts/swap_words.py` swaps.tagged.
{
  trains:: true,  // With false, the encoder and the source head stay, and the others are fitted.
  every:: 1,  // With 2, half as much of the larger data sets.
  epochs:: 1,

  local topics = [
    { data: 'topics.tagged', every: $.every },
    { data: 'gordon/train', around: 10 },
  ],

  train_data_path: 'figurative/train',
  dataset_reader+: {
    max_instances: if $.trains then null else 2,  // Heads are fitted after an epoch, here at the rate 0.
    mixed_in: if !$.trains then [] else [each { to: 'topic' } for each in topics] + [
      { data: 'figurative/train', times: 2 },
      { data: 'figurative/train', to: 'topic', times: 3 },
      { data: 'figurative/train', to: 'metaphor_type', times: 3 },
      { data: 'swaps.tagged' },
      { data: 'vua20/train-full', every: 3 * $.every },
    ],
  },
  model+: {
    // The teacher holds the model to what it knew, except at the words that these data label.
    teacher: if $.trains then {
      pretrained_file: 'base_distilled.safetensors',
      share: 0.8,
      overruled_by: ['figurative/train', 'swaps.tagged'],
    },
    word_values+: {
      novelty+: { fit:: null },
      domain+: if !$.trains then { fit:: null } else {
        count: 117,
        sure: 0.3,
        fit: {
          data: 'lcc-source/train',
          every: $.every,
          around: 4,
          lexicon_words_in: ['figurative/train', 'vua18/train'],
          penalty: 0.003,
        },
      },
      topic: { type: 'pointer', weight: 1 } + if $.trains then {} else {
        fit: { data: 'topics.tagged', every: $.every, around: 10, also: ['gordon/train', 'figurative/train'], penalty: 0.003 },
      },
      metaphor_type: {
        type: 'classes',
        labels: ['other', 'direct', 'signal'],
        weight: 1,
        fit: { data: 'vua-types/train', every: if $.trains then 1 else 2, also: ['figurative/train'], penalty: 0.0003 },
      },
    },
    description+: { pretrained_file: null },
  },
  trainer+: {
    optimizer+: {
      parameter_groups: if $.trains then [[['^word_values\\.(topic|metaphor_type)\\.'], { lr: 3e-3 }]] else [],
    } + if $.trains then {} else { lr: 0 },
  },
}

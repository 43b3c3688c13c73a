// Teaches the shipped model your own labelled words, and holds it to what it said of the others:
//   allennlp train training_config/continue_base.jsonnet -o '{train_data_path: "mine.csv"}'
// With a validation_data_path too, the best epoch is kept, and otherwise the last.
(import 'shipped/base.jsonnet') {
  epochs:: 8,
  learning_rate:: 3e-4,

  train_data_path: 'sample/train',
  dataset_reader: { type: $.reader, token_indexers: $.indexers },
  data_loader+: { batch_sampler+: { max_tokens: 384 } },
  model+: {
    pretrained_file: 'base',
    shape_from_file: true,
    metaphor_weight: 1,
    teacher: { itself: true, share: 0.88 },
    word_values+: { [name]+: { fit:: null } for name in ['novelty', 'domain', 'metaphor_type'] },
    description+: { pretrained_file: null },
  },
  trainer+: {
    no_grad: ['layer\\.[0-3]\\.'],  // That shortens the way back through the encoder.
    optimizer+: { parameter_groups: [] },
    callbacks: [{ type: 'corrections' }],
  },
}

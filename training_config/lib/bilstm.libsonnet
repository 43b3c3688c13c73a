// The BiLSTM tagger, set up for MOH-X.
(import 'experiment.libsonnet') {
  data:: 'mohx/fold0',
  epochs:: 15,
  batch_size:: 32,
  learning_rate:: 3e-3,

  model: {
    type: 'metaphor_tagger',
    text_field_embedder: $.embedder,
    encoder: { type: 'padded_bilstm', hidden_size: 100, precision: 'auto' },
    feedforward: { num_layers: 1, hidden_dims: 100, activations: 'relu' },
    input_dropout: 0.5,
    dropout: 0.5,
    metaphor_weight: 2,
    unannotated_weight: 1,  // On MOH-X only the verb is annotated; the rest train as literal.
  },
  trainer+: { moving_average: { type: 'exponential', decay: 0.99 } },
}

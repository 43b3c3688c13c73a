// The BiLSTM labeller, set up for MOH-X.
(import 'experiment.libsonnet') {
  data:: 'mohx/fold0',
  epochs:: 15,

  model: {
    type: 'metaphor_tagger',
    text_field_embedder: $.embedder,
    encoder: { type: 'lstm', hidden_size: 300, bidirectional: true },
    feedforward: { num_layers: 1, hidden_dims: 100, activations: 'relu' },
    input_dropout: 0.5,
    dropout: 0.1,
    unannotated_weight: 1,
  },
}

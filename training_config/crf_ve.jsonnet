// allennlp-models' crf_tagger, on the main job's inputs.
(import 'bilstm_ve.jsonnet') {
  local width = std.sum([$.inputs[name].dim for name in std.objectFields($.inputs)]),

  model: {
    type: 'metaphor_crf_tagger',
    text_field_embedder: $.embedder,
    encoder: { type: 'lstm', input_size: width, hidden_size: 100, bidirectional: true },
    dropout: 0.5,
  },
}

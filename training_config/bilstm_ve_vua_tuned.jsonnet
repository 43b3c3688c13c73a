// bilstm_ve_vua with settings that were chosen on VUA's dev data, and not on MOH-X's.
(import 'bilstm_ve_vua.jsonnet') {
  epochs:: 7,

  // This stretch of the training text is labelled literal, but was in effect never annotated.
  dataset_reader+: { leave_out: { 'b1g-fragment02': [766, 1400] } },
  validation_dataset_reader: { type: $.reader, token_indexers: $.indexers },
  validation_data_path: 'vua18/dev-clean',

  model+: { encoder+: { hidden_size: 300 }, input_dropout: 0.3, dropout: 0.3, metaphor_weight: 1.5 },
}

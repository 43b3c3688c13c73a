// Add this to a config on VUA. It trains without a stretch of text that is labelled literal,
// but was in effect never annotated. Dev and test data are read whole.
{
  dataset_reader+: { leave_out: { 'b1g-fragment02': [766, 1400] } },
  validation_dataset_reader: { type: $.reader, token_indexers: $.indexers },
}

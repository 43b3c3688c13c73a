// The target classifier on TroFi fold 0.
(import 'classifier_ve.jsonnet') {
  data:: 'trofi/fold0',
  epochs:: 10,

  // The same LSTM on a faster kernel, since TroFi's sentences are long.
  model+: { encoder: { type: 'padded_bilstm', hidden_size: 300, precision: 'auto' } },
}

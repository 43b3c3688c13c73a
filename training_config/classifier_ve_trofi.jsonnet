// The target classifier on TroFi fold 0.
(import 'classifier_ve.jsonnet') {
  data:: 'trofi/fold0',
  epochs:: 10,
}

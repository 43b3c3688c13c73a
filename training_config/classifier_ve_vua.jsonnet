// The target classifier on VUA verbs.
(import 'classifier_ve.jsonnet') {
  data:: 'vua-verb',
  epochs:: 10,
}

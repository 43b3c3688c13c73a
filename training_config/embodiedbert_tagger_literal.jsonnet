// The sequence tagger, with each word's basic meaning taken from its literal uses in training.
(import 'embodiedbert_tagger.jsonnet') {
  basic_meaning:: 'literal_uses',
}

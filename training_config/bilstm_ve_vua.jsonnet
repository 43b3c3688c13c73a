// BERT, VE and GloVe on VUA, all parts of speech.
(import 'bilstm_ve_glove.jsonnet') {
  data:: 'vua18',
  epochs:: 10,
  learning_rate:: 2e-3,
}

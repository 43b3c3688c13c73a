local t = import 'table.libsonnet';

t.table('Visibility Embeddings: the inputs, on MOH-X', [t.scores(
  [
    t.metric('Precision', ['precision']),
    t.metric('Recall', ['recall']),
    t.metric('F1', ['f1']),
    t.f1('F1, folds pooled', 'mohx/test-folds'),
    t.metric('F1, epoch chosen on test', ['literature', 'f1']),
  ],
  [
    t.published('Gao et al. 2018', ['79.1', '73.5', '', '', '75.6']),
    t.published('Le et al. 2020', ['79.7', '80.5', '', '', '79.6']),
    t.published('Mao et al. 2019', ['77.5', '83.1', '', '', '80.0']),
    t.published('BERT + VE', ['83.8', '85.8', '', '', '84.6']),
    t.ours('BERT alone', 'bilstm_bert'),
    t.ours('BERT + random', 'bilstm_random'),
    t.ours('BERT + uniform', 'bilstm_uniform'),
    t.ours('BERT + VE', 'bilstm_ve'),
    t.ours('BERT + VE, 300 wide', 'bilstm_ve300'),
    t.ours('BERT + graded VE', 'bilstm_graded_ve'),
    t.ours('BERT + VE + GloVe', 'bilstm_ve_glove'),
  ],
)])

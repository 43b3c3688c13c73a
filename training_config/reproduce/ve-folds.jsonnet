local t = import 'table.libsonnet';

t.table('Visibility Embeddings: other folds of MOH-X', [t.scores(
  [
    t.metric('F1', ['f1']),
    t.metric('Lowest', ['f1_lowest']),
    t.metric('Highest', ['f1_highest']),
    t.metric('F1, epoch chosen on test', ['literature', 'f1']),
    t.metric('Its lowest', ['literature', 'f1_lowest']),
    t.metric('Its highest', ['literature', 'f1_highest']),
  ],
  [
    t.published('random folds, drawn 50 times', ['', '', '', '82.3', '81.0', '84.0']),
    t.ours('random folds, drawn 10 times', 'bilstm_ve_random_folds'),
    t.ours('each verb on one side', 'bilstm_ve_lemma_folds'),
  ],
)])

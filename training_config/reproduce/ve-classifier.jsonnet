local t = import 'table.libsonnet';

t.table('Visibility Embeddings: target-word classification', [t.scores(
  [
    t.metric('Precision', ['precision']),
    t.metric('Recall', ['recall']),
    t.metric('F1', ['f1']),
    t.metric('F1, epoch chosen on test', ['literature', 'f1']),
    t.f1('F1 on VUA verbs', 'vua-verb/test'),
  ],
  [
    t.ours('MOH-X, without VE', 'classifier_plain'),
    t.ours('MOH-X, with VE', 'classifier_ve'),
    t.ours('TroFi, without VE', 'classifier_plain_trofi'),
    t.ours('TroFi, with VE', 'classifier_ve_trofi'),
    t.ours('VUA verbs, with VE', 'classifier_ve_vua'),
  ],
)])

local t = import 'table.libsonnet';

t.table('Visibility Embeddings against their controls', [t.differences([
  t.pair('VE in place of a random vector, MOH-X', 'bilstm_random', 'bilstm_ve', 'mohx/test-folds'),
  t.pair('VE added to BERT, MOH-X', 'bilstm_bert', 'bilstm_ve', 'mohx/test-folds'),
  t.pair('VE added to BERT and GloVe, VUA', 'gao_vua', 'bilstm_ve_vua', 'vua18/test'),
  t.pair('VE added to BERT and GloVe, VUA, tuned', 'gao_vua_tuned', 'bilstm_ve_vua_tuned', 'vua18/test'),
  t.pair('VE added to the classifier, MOH-X', 'classifier_plain', 'classifier_ve', 'mohx/test-folds'),
  t.pair('VE added to the classifier, TroFi', 'classifier_plain_trofi', 'classifier_ve_trofi', 'trofi/test-folds'),
])])

local t = import 'table.libsonnet';
local rates(title, data) = [t.score(title + ': P', data, 'precision'), t.score('R', data, 'recall'), t.f1('F1', data)];

t.table('Visibility Embeddings: the main table', [t.scores(
  rates('Verbs', 'vua-verb/test') + rates('All words', 'vua18/test'),
  [
    t.published('Wu et al. 2018 †', ['60.0', '76.3', '67.2', '60.8', '70.0', '65.1']),
    t.published('Gao et al. 2018', ['68.2', '71.3', '69.7', '71.6', '73.6', '72.6']),
    t.published('Mao et al. 2019', ['69.3', '72.3', '70.8', '73.0', '75.7', '74.3']),
    t.published('Dankers et al. 2019', ['', '', '', '', '', '76.8']),
    t.published('DeepMet †', ['78.9', '81.9', '80.4', '75.6', '78.3', '76.9']),
    t.published('BERT + VE', ['72.2', '75.0', '73.6', '77.1', '77.8', '77.4']),
    t.ours('BERT + GloVe', 'gao_vua'),
    t.ours('BERT + GloVe + VE', 'bilstm_ve_vua'),
    t.ours('BERT + GloVe, tuned', 'gao_vua_tuned'),
    t.ours('BERT + GloVe + VE, tuned', 'bilstm_ve_vua_tuned'),
  ],
)])

local t = import 'table.libsonnet';

t.table('Visibility Embeddings: VUA by part of speech', [t.scores(
  [t.f1(pos, 'vua18/test', ['by_pos', pos]) for pos in ['VERB', 'NOUN', 'ADP', 'ADJ']],
  [
    t.published('BERT + GloVe + VE', ['73.7', '69.6', '90.4', '65.8']),
    t.ours('BERT + GloVe + VE', 'bilstm_ve_vua'),
    t.ours('BERT + GloVe + VE, tuned', 'bilstm_ve_vua_tuned'),
  ],
)])

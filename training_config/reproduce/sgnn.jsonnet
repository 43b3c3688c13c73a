local t = import 'table.libsonnet';

t.table('SGNN: static vectors and the norms', [t.scores(
  [t.f1("VUA-18, MelBERT's tokens", 'vua18-melbert/test'), t.f1("VUA-18, Gao's tokens", 'vua18/test')],
  [
    t.published('SGNN', ['76.1']),
    t.ours('50-wide GloVe', 'sgnn'),
    t.ours("50-wide GloVe, tuned", 'sgnn_tuned'),
    t.ours("tuned, with BERT's embedding layer too", 'sgnn_wide'),
    t.ours("tuned, with BERT's contextual layers too", 'sgnn_contextual'),
  ],
)])

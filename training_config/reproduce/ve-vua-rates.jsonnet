local t = import 'table.libsonnet';

t.table('Visibility Embeddings, Figures 3 and 4: F1 against the learning rate, on VUA', [{
  type: 'rates',
  points: (import 'runs.libsonnet').vua_rate_points,
  panels: { 'all words': 'vua18/test', verbs: 'vua-verb/test' },
}])

local t = import 'table.libsonnet';

t.table('Visibility Embeddings: F1 against the learning rate, on MOH-X', [
  { type: 'rates', points: (import 'runs.libsonnet').rate_points },
])

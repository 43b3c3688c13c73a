local t = import 'table.libsonnet';

t.table('EmbodiedBERT: what the sensorimotor contrast mends and breaks', [
  { type: 'cases', a: 'tagger_mip', b: 'tagger', data: 'vua18/test' },
])

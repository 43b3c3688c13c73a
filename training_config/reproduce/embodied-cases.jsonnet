local t = import 'table.libsonnet';

t.table('EmbodiedBERT: what the sensorimotor contrast corrects and makes wrong', [
  { type: 'cases', a: 'tagger_mip', b: 'tagger', data: 'vua18/test' },
])

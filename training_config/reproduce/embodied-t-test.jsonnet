local t = import 'table.libsonnet';

t.table("EmbodiedBERT: the sensorimotor contrast against MelBERT's", [t.differences([
  t.pair('one-pass tagger, VUA-18', 'tagger_mip', 'tagger', 'vua18/test'),
  t.pair('one pass a word, VUA verbs', 'melbert_verbs', 'embodiedbert_verbs', 'vua-verb/test'),
])])

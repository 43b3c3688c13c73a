local t = import 'table.libsonnet';

t.table("EmbodiedBERT: the sensorimotor contrast against MelBERT's", [t.differences([
  t.pair('per-target classifier, VUA-18', 'melbert', 'embodiedbert', 'vua18-melbert/test'),
  t.pair('per-target classifier, VUA-18, sampled', 'melbert_sampled', 'embodiedbert_sampled', 'vua18-melbert/test'),
  t.pair('sequence tagger, VUA-18', 'tagger_mip', 'tagger', 'vua18/test'),
  t.pair('per-target classifier, VUA verbs', 'melbert_verbs', 'embodiedbert_verbs', 'vua-verb/test'),
])])

local t = import 'table.libsonnet';

t.table('EmbodiedBERT: the main table', [t.scores(
  [
    t.f1("VUA-18, MelBERT's tokens", 'vua18-melbert/test'),
    t.f1("VUA-18, Gao's tokens", 'vua18/test'),
    t.f1('VUA-20', 'vua20/test'),
  ],
  [
    t.published('MelBERT', ['77.8', '', '71.0']),
    t.published('EmbodiedBERT', ['78.9', '', '72.8']),
    t.ours('MelBERT, trained as published', 'melbert'),
    t.ours('EmbodiedBERT, trained as published', 'embodiedbert'),
    t.ours('MelBERT, sampled', 'melbert_sampled'),
    t.ours('EmbodiedBERT, sampled', 'embodiedbert_sampled'),
    t.ours("sequence tagger, with MelBERT's contrast", 'tagger_mip'),
    t.ours('sequence tagger', 'tagger'),
    t.ours('sequence tagger, on VUA-20', 'tagger_vua20'),
    t.ours('sequence tagger, on VUA-20 with the dev rows (chosen after a test score)', 'tagger_vua20_full'),
  ],
)])

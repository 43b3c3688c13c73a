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
    t.ours('MelBERT', 'melbert'),
    t.ours('EmbodiedBERT', 'embodiedbert'),
    t.ours('MelBERT, on a quarter of the targets', 'melbert_sampled'),
    t.ours('EmbodiedBERT, on a quarter of the targets', 'embodiedbert_sampled'),
    t.ours('sequence tagger with MIP', 'tagger_mip'),
    t.ours('sequence tagger', 'tagger'),
    t.ours('sequence tagger, on VUA-20', 'tagger_vua20'),
    t.ours('the same, with the dev rows', 'tagger_vua20_full'),
  ],
)])

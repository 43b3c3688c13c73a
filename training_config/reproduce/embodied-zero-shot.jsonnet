local t = import 'table.libsonnet';

t.table('EmbodiedBERT: trained on VUA, scored on TroFi and MOH-X', [t.scores(
  [t.f1('TroFi', 'trofi'), t.f1('MOH-X', 'mohx')],
  [
    t.published('MrBERT', ['72.9', '84.2']),
    t.published('FrameBERT', ['74.2', '83.8']),
    t.published('MisNet', ['', '83.4']),
    t.published('MelBERT', ['61.9', '78.2']),
    t.published('EmbodiedBERT', ['62.4', '78.6']),
    t.ours('MelBERT, sampled', 'melbert_sampled'),
    t.ours('EmbodiedBERT, sampled', 'embodiedbert_sampled'),
    t.ours("sequence tagger, with MelBERT's contrast", 'tagger_mip'),
    t.ours('sequence tagger', 'tagger'),
  ],
)])

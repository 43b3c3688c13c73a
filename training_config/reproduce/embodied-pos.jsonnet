local t = import 'table.libsonnet';

t.table('EmbodiedBERT: VUA-18 by part of speech', [t.scores(
  [t.f1(pos, 'vua18-melbert/test', ['by_pos', pos]) for pos in ['ADJ', 'ADV', 'NOUN', 'VERB']],
  [
    t.published('MelBERT', ['65.6', '72.6', '67.5', '75.2']),
    t.published('MisNet', ['67.0', '73.3', '70.6', '77.6']),
    t.published('EmbodiedBERT', ['68.7', '72.7', '70.6', '76.1']),
    t.ours('MelBERT, sampled', 'melbert_sampled'),
    t.ours('EmbodiedBERT, sampled', 'embodiedbert_sampled'),
    t.ours('sequence tagger', 'tagger'),
  ],
)])

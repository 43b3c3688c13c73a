local t = import 'table.libsonnet';
local genres = ['academic', 'conversation', 'fiction', 'news'];

t.table('EmbodiedBERT: VUA-18 by genre', [t.scores(
  [t.f1(genre, 'vua18-melbert/test', ['by_genre', genre]) for genre in genres],
  [
    t.published('MelBERT', ['83.5', '69.6', '74.5', '77.1']),
    t.published('MisNet', ['83.8', '71.9', '76.0', '79.7']),
    t.published('EmbodiedBERT', ['84.3', '70.0', '75.2', '78.9']),
    t.ours('MelBERT, sampled', 'melbert_sampled'),
    t.ours('EmbodiedBERT, sampled', 'embodiedbert_sampled'),
    t.ours('sequence tagger', 'tagger'),
  ],
)])

local t = import 'table.libsonnet';

t.table("EmbodiedBERT: its values in context against people's", [t.scores(
  [
    { name: 'r', path: ['values', 'contextual', 'r'], interval: true, raw: true, digits: 2 },
    { name: 'Uses with a value outside 0 to 5', path: ['values', 'contextual', 'outside'] },
  ],
  [
    t.baseline("the word's Lancaster norm", 'embodiedbert_sampled', ['baseline']),
    t.ours('EmbodiedBERT, sampled', 'embodiedbert_sampled'),
  ],
)])

local t = import 'table.libsonnet';

t.table('EmbodiedBERT: what the choice of epoch costs the sampled run, on dev data', [t.scores(
  [t.f1('F1 on all the dev data', 'vua18-melbert/dev-clean')],
  [
    t.ours("epoch chosen by the dev sample's F1", 'embodiedbert_sampled'),
    t.ours("epoch chosen by the dev sample's loss", 'embodiedbert_sampled_by_loss'),
  ],
)])

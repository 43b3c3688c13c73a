local t = import 'table.libsonnet';

t.table('EmbodiedBERT: what sampling the targets costs a small model, on dev data', [t.scores(
  [t.f1('F1 on dev data', 'vua18-melbert/dev-clean')],
  [
    t.ours('every target', 'sampler_all'),
    t.ours('a quarter, drawn by importance', 'sampler_importance'),
    t.ours('a quarter, drawn evenly', 'sampler_uniform'),
  ],
)])

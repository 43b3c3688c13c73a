local t = import 'table.libsonnet';
local share(name, value, key) = { name: name, path: ['values', value, key], interval: true };
local r(name, value, key) = share(name, value, key) { raw: true, digits: 2 };
local models = [t.ours('`%s`' % name, name) for name in ['mini', 'base', 'large']];
local with_baseline = models + [t.baseline('trivial baseline', 'base', ['baseline'])];

t.table('What is said of a word', [
  t.scores(
    [
      r("Novelty, Spearman's ρ", 'novelty', 'spearman'),
      share('Part of speech', 'pos', 'accuracy'),
      r('Values in context, r', 'contextual', 'r'),
      share('Direct metaphors and signals, F1', 'metaphor_type', 'f1'),
      share('Expressions', 'expressions', 'exact'),
    ],
    with_baseline,
  ),
])

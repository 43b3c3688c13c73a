local t = import 'table.libsonnet';
local share(name, value, key) = { name: name, path: ['values', value, key], interval: true };
local r(name, value, key) = share(name, value, key) { raw: true, digits: 2 };
local models = [t.ours('`%s`' % name, name) for name in ['mini', 'small', 'base', 'large']];

t.table('What is said of a word', [
  t.scores(
    [
      r("Novelty, Spearman's ρ", 'novelty', 'spearman'),
      share('Domain', 'domain', 'accuracy'),
      share('Its family', 'domain', 'family_accuracy'),
      share('Part of speech', 'pos', 'accuracy'),
      r('Values in context, r', 'contextual', 'r'),
    ],
    models + [t.baseline('the trivial baseline', 'base', ['baseline'])],
  ),
  t.scores(
    [
      share('Given a domain', 'domain', 'given'),
      share('Of those, right', 'domain', 'given_accuracy'),
      t.f1('F1, words seen in training', 'vua18/test', ['by_seen', 'seen']),
      t.f1('F1, other words', 'vua18/test', ['by_seen', 'unseen']),
    ],
    models,
  ),
])

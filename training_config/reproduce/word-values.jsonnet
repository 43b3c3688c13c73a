local t = import 'table.libsonnet';
local share(name, value, key) = { name: name, path: ['values', value, key], interval: true };
local r(name, value, key) = share(name, value, key) { raw: true, digits: 2 };
local models = [t.ours('`%s`' % name, name) for name in ['mini', 'small', 'base', 'large']];

local with_baseline = models + [t.baseline('the trivial baseline', 'base', ['baseline'])];

t.table('What is said of a word', [
  t.scores(
    [
      share('Source domain', 'domain', 'accuracy'),
      share('Its family', 'domain', 'family_accuracy'),
      share('Topic', 'topics', 'accuracy'),
      share('Direct metaphors and signals, F1', 'metaphor_type', 'f1'),
      share('Expressions', 'expressions', 'exact'),
    ],
    with_baseline,
  ),
  t.scores(
    [
      share('Marks given a family', 'coverage', 'given'),
      share('Marks in the lexicon', 'coverage', 'listed'),
      share('Family, outside the lexicon', 'domain', 'outside_accuracy'),
      share('Family, by the head alone', 'domain', 'head_family_accuracy'),
    ],
    models,
  ),
  t.scores(
    [
      r("Novelty, Spearman's ρ", 'novelty', 'spearman'),
      share('Part of speech', 'pos', 'accuracy'),
      r('Values in context, r', 'contextual', 'r'),
    ],
    with_baseline,
  ),
  t.scores(
    [
      t.f1('F1, words seen in training', 'vua18/test', ['by_seen', 'seen']),
      t.f1('F1, other words', 'vua18/test', ['by_seen', 'unseen']),
      t.score('Vivid metaphors, recall', 'figurative/dev', 'recall'),
      t.score('Precision', 'figurative/dev', 'precision'),
    ],
    models,
  ),
])

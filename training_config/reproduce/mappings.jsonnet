local t = import 'table.libsonnet';
local share(name, value, key) = { name: name, path: ['values', value, key], interval: true };
local auc(name, value, key='auc') = share(name, value, key) { raw: true, digits: 2 };
local models = [t.ours('`%s`' % name, name) for name in ['mini', 'base', 'large']];

t.table('Mappings', [
  t.scores(
    [
      share('Target', 'mappings_dev', 'target'),
      share('Among the surest 60%', 'mappings_dev', 'surest'),
      share('Target, and marked', 'mappings_dev', 'target_as_marked'),
      auc('Salience, AUC', 'mappings_dev'),
    ],
    models,
  ),
  t.scores(
    [
      share('Target', 'mappings_test', 'target'),
      auc('Salience, AUC', 'mappings_test'),
      share('Source family', 'mappings_test', 'family'),
      share('Target and source', 'mappings_test', 'pair'),
      auc('Mapping score, AUC', 'mappings_test', 'pair_auc'),
      share('Topic', 'mappings_test', 'topic'),
    ],
    models,
  ),
  t.scores(
    [
      share('LCC: source family', 'domain', 'family_accuracy'),
      share('Gordon: topic', 'topics', 'accuracy'),
      share('Gordon: target', 'topics', 'target'),
      share('Medical: source family', 'medical', 'family'),
      share('Reddit: deliberate metaphors marked', 'deliberate', 'recall'),
    ],
    models + [t.baseline('trivial baseline', 'base', ['baseline'])],
  ),
])

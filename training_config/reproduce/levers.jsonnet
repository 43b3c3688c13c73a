local t = import 'table.libsonnet';
local dev = 'vua18/dev-clean';
local added(name, run) = t.pair(name, 'lever_none', run, dev);

t.table('What each option is worth, on dev data', [
  t.differences([
    t.pair('leaving out the unannotated stretch', 'lever_stretch', 'lever_none', dev),
    added('repairing damaged characters', 'lever_mend'),
    added("VUA-20's training text", 'lever_vua20'),
    t.pair('sensorimotor values', 'lever_mip', 'lever_none', dev),
    added('Visibility Embeddings', 'lever_visibility'),
    added('basic meanings from literal uses', 'lever_literal'),
    added('metaphors weighted 3, not 1.5', 'lever_weight'),
    added('a moving average of the weights', 'lever_average'),
    t.pair("`large-1` as a teacher, on VUA-20's text", 'lever_vua20', 'lever_teacher', dev),
    t.pair('`small-1`, with one more epoch as a pupil', 'small_1', 'lever_pupil', dev),
  ]),
  t.scores(
    [
      { name: 'Threshold ' + at, path: ['scores', dev, 'f1_by_threshold', at] }
      for at in ['0.3', '0.4', '0.5', '0.6', '0.7']
    ],
    [t.ours('`small-1`', 'small_1'), t.ours('`base-1`', 'base_1'), t.ours('`large-1`', 'large_1')],
  ),
])

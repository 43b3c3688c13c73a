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
  ]),
  t.scores(
    [
      { name: 'Threshold ' + at, path: ['scores', dev, 'f1_by_threshold', at] }
      for at in ['0.3', '0.4', '0.5', '0.6', '0.7']
    ],
    [t.ours('sequence tagger', 'tagger'), t.ours('sequence tagger, with adapters', 'tagger_lora')],
  ),
])

local t = import 'table.libsonnet';
local dimensions = std.split(
  'auditory gustatory haptic interoceptive olfactory visual foot_leg hand_arm head mouth torso mean by_word', ' '
);

t.table("The sensorimotor regressors: Pearson's r on held-out words", [t.scores(
  [t.metric(name, ['test_pearson_' + name]) { raw: true } for name in dimensions],
  [
    t.published('BERT, layer 0', std.split('0.76 0.78 0.79 0.81 0.75 0.72 0.74 0.73 0.61 0.73 0.69 0.737 0.88', ' ')),
    t.ours('BERT, layer 0', 'regressors'),
    t.ours('RoBERTa, last layer', 'regressors_roberta'),
  ],
)])

local t = import 'table.libsonnet';

t.table('The shipped models', [t.scores(
  [
    t.f1("VUA-18, MelBERT's tokens", 'vua18-melbert/test'),
    t.f1("VUA-18, Gao's tokens", 'vua18/test'),
    t.f1('VUA-20', 'vua20/test'),
    t.f1('VUA-20, verbs', 'vua20/test-verbs'),
    t.f1('MOH-X, zero-shot', 'mohx'),
    t.f1('TroFi, zero-shot', 'trofi'),
  ],
  [
    t.ours('`mini`', 'mini'),
    t.ours('`base`', 'base'),
    t.ours('`large`', 'large'),
    t.baseline('majority baseline', 'base', ['baselines', 'word_majority']),
    t.published('EmbodiedBERT', ['78.9', '', '72.8', '', '78.6', '62.4']),
    t.published('BasicBERT', ['79.0', '', '73.3']),
    t.published('MisNet', ['79.4']),
    t.published('BERT + VE', ['', '77.4']),
    t.published('DeepMet, an ensemble', ['', '', '76.9', '80.4']),
  ],
)])

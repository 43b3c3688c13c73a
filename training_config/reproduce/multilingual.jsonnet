local t = import 'table.libsonnet';
local ours = t.ours('`multilingual`', 'multilingual');
local lists = t.baseline('majority baseline', 'multilingual', ['baselines', 'word_majority']);

t.table('Other languages', [
  t.scores(
    [
      t.f1('VUA-18, `broad`', 'vua18/test'),
      t.f1('VUA-20, `broad`', 'vua20/test'),
      t.f1('CoMeta, Spanish, `strict`', 'cometa/test'),
      t.f1('Meta4XNLI, Spanish, `strict`', 'meta4xnli-es/dev'),
      t.f1('Meta4XNLI, English, `strict`', 'meta4xnli-en/dev'),
    ],
    [ours, lists, t.ours('`tagger_cometa`', 'tagger_cometa'), t.published('XLM-R on CoMeta', ['', '', '65.0'])],
  ),
  t.scores(
    [
      t.f1('KOMET, Slovene, `komet`', 'komet/test'),
      t.f1('LCC, Spanish, `broad`', 'lcc-es/dev'),
      t.f1('LCC, Russian, `broad`', 'lcc-ru/dev'),
    ],
    [ours, lists, t.baseline('every word a metaphor', 'multilingual', ['baselines', 'all_metaphor'])],
  ),
  t.scores(
    [t.score('Precision', 'komet/test', 'precision'), t.score('Recall', 'komet/test', 'recall'), t.f1('F1', 'komet/test')],
    [t.ours('KOMET, `broad`, with no Slovene in training', 'multilingual_no_slovene')],
  ),
  t.scores(
    [t.score('Precision', 'psu-cmc', 'precision'), t.score('Recall', 'psu-cmc', 'recall'), t.f1('F1', 'psu-cmc')],
    [
      t.ours('PSU CMC, `broad`, with no Chinese in training', 'multilingual'),
      t.baseline('every word a metaphor', 'multilingual', ['baselines', 'all_metaphor']),
    ],
  ),
])

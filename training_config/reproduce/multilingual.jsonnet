local t = import 'table.libsonnet';
local ours = t.ours('`costly/multilingual`', 'multilingual');
local lists = t.baseline('a list of words', 'multilingual', ['baselines', 'word_majority']);

t.table('Other languages', [
  t.scores(
    [
      t.f1('VUA-18, English', 'vua18/test'),
      t.f1('VUA-20, English', 'vua20/test'),
      t.f1('CoMeta, Spanish', 'cometa/test'),
      t.f1('Meta4XNLI, Spanish', 'meta4xnli-es/dev'),
      t.f1('Meta4XNLI, English', 'meta4xnli-en/dev'),
    ],
    [ours, lists, t.ours('`tagger_cometa`', 'tagger_cometa'), t.published('XLM-R on CoMeta', ['', '', '65.0'])],
  ),
  t.scores(
    [t.f1('KOMET, Slovene', 'komet/test'), t.f1('LCC, Spanish', 'lcc-es/dev'), t.f1('LCC, Russian', 'lcc-ru/dev')],
    [ours, lists, t.baseline('every word a metaphor', 'multilingual', ['baselines', 'all_metaphor'])],
  ),
  t.scores(
    [t.score('Precision', 'komet/test', 'precision'), t.score('Recall', 'komet/test', 'recall'), t.f1('F1', 'komet/test')],
    [t.ours('the broad scheme, trained with no Slovene', 'multilingual_no_slovene')],
  ),
])

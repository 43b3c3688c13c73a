local t = import 'table.libsonnet';

t.table("The sequence tagger's options, on dev data", [t.scores(
  [t.f1('F1', 'vua18/dev-clean')],
  [
    t.ours('the whole encoder trains', 'tagger'),
    t.ours('adapters train', 'tagger_lora'),
  ],
)])

// A sequence tagger with EmbodiedBERT's own head and training set, for embodiedbert_short to start from.
local published = (import 'embodiedbert.jsonnet') { data:: 'vua18-melbert' };

(import 'embodiedbert_tagger.jsonnet') {
  data:: published.data,
  dataset_reader+: { leave_out: {} },
  model+: { head: published.model.head },
}

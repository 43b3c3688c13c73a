// What a model can be told about each word. An input is an indexer, an embedder and its width.
local lookup(type, dim, options={}) = {
  indexer: { type: 'word_keys' },
  embedder: { type: type, embedding_dim: dim } + options,
  dim: dim,
};

{
  bert_large_cased: 'google-bert/bert-large-cased@06fa25dc1b6e034e91607fd67c247051ccaeff65',

  bert(model_name=$.bert_large_cased, dim=1024, bands=5, precision='float32'): {
    indexer: { type: 'word_pieces', model_name: model_name },
    embedder: {
      type: 'frozen_encoder',
      model_name: model_name,
      bands: bands,
      precision: precision,
      cache: true,
    },
    dim: dim,
  },

  // The papers use GloVe 840B: glove('glove.840B.300d.zip', 300). The default stands in for it.
  glove(file='glove-6b-50d', dim=50, max_words=100000):
    lookup('glove', dim, { pretrained_file: file, max_words: max_words }),

  // `table` is a file from `allennlp build-visibility`; null is the shipped one.
  visibility(dim=50, table=null): lookup('visibility', dim, { pretrained_file: table }),
  graded_visibility(dim=50, table=null):
    lookup('graded_visibility', dim, { pretrained_file: table }),
  random(dim=50): lookup('random', dim),
  uniform(dim=50): lookup('uniform', dim),

  // The target reader gives the target's token a type_id of its own.
  target_indicator(dim=50): {
    indexer: { type: 'single_id', namespace: null, feature_name: 'type_id' },
    embedder: { type: 'embedding', num_embeddings: 3, embedding_dim: dim },
    dim: dim,
  },
}

// What a model can be told about each word. An input is an indexer, an embedder and its width.
local lookup(type, dim, options={}) = {
  indexer: { type: 'word_keys' },
  embedder: { type: type, embedding_dim: dim } + options,
  dim: dim,
};

{
  bert_large_cased: 'google-bert/bert-large-cased@06fa25dc1b6e034e91607fd67c247051ccaeff65',
  bert_base_uncased: 'google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594',
  bert_tiny: 'google/bert_uncased_L-2_H-128_A-2@30b0a37ccaaa32f332884b96992754e246e48c5f',
  distilroberta_base: 'distilbert/distilroberta-base@fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b',
  minilm: 'all-MiniLM-L6-v2-int8',  // In the package.
  roberta_base: 'FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b',
  roberta_large: 'FacebookAI/roberta-large@722cf37b1afa9454edce342e7895e588b6ff1d59',
  xlm_roberta_base: 'FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089',

  // A frozen encoder: a learned mix of `layers` (null is all), averaged in `bands` runs.
  // The paper's mix of all 25 layers is bert(layers=null, bands=null).
  bert(model_name=$.bert_large_cased, dim=1024, layers=std.range(10, 24), bands=3, precision='auto'): {
    indexer: { type: 'word_pieces', model_name: model_name },
    embedder: {
      type: 'frozen_encoder',
      model_name: model_name,
      layers: layers,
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

  // The numbers in one column, or in a list of columns, of your own table of words.
  lexicon(file, columns, language='en'): {
    local names = if std.isString(columns) then [columns] else columns,
    indexer: { type: 'lemma_keys', language: language },
    embedder: { type: 'lexicon', pretrained_file: file, columns: names },
    dim: std.length(names) + 1,
  },

  // An embedder of your own that reads the word itself: a subclass of WordEmbedder.
  word(embedder): { indexer: { type: 'word_text' }, embedder: embedder },

  // The word's own Lancaster norms.
  norms(file='lancaster'): {
    indexer: { type: 'word_keys' },
    embedder: { type: 'lancaster_norms', pretrained_file: file },
    dim: 11,
  },

  // The spaces that the shipped regressors are trained in, under the regressors' names.
  spaces: {
    'bert-layer0': $.bert($.bert_base_uncased, 768, layers=[0], precision='float32'),
    'roberta-last': $.bert($.roberta_base, 768, layers=[-1]),
  },

  // Predicted norms: regressors over another input, by default the one that they were trained on.
  sensorimotor(regressors='bert-layer0', over=$.spaces[regressors], trainable=false): {
    indexer: over.indexer,
    embedder: {
      type: 'sensorimotor',
      embedder: over.embedder,
      projection: { pretrained_file: regressors, trainable: trainable },
    },
    dim: 11,
  },

  // The target reader gives the target's token a type_id of its own.
  target_indicator(dim=50): {
    indexer: { type: 'single_id', namespace: null, feature_name: 'type_id' },
    embedder: { type: 'embedding', num_embeddings: 3, embedding_dim: dim },
    dim: dim,
  },
}

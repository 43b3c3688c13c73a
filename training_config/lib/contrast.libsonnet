// What the models with contrast functions share. The defaults are EmbodiedBERT's, as published.
local input = import 'inputs.libsonnet';

(import 'experiment.libsonnet') {
  model_name:: input.roberta_base,
  precision:: 'auto',  // bfloat16 where the hardware has it, and otherwise float32.
  regressors:: 'bert-layer0',  // Or 'roberta-last', or a file from `allennlp export-regressors`.
  contrasts:: error 'set contrasts:: to a list such as ["spv", "mip_sm"]',  // Or objects with a type.
  warmup:: 2 / 3,  // The share of the steps over which the learning rate rises.

  reader:: 'metaphor_target',
  data:: 'vua-verb',
  epochs:: 3,
  batch_size:: 50,
  learning_rate:: 4e-5,
  indexers+:: { pieces: { type: 'word_pieces', model_name: $.model_name } },

  data_loader: { batch_sampler: { type: 'bucket_by_pieces', batch_size: $.batch_size } },
  validation_data_loader: {
    batch_sampler: { type: 'bucket_by_pieces', batch_size: 64, shuffle: false },
  },
  model: {
    type: 'contrast_classifier',
    encoder: { model_name: $.model_name, precision: $.precision },
    [if std.length($.inputs) > 0 then 'word_features']: $.embedder,  // Added to the basic meaning.
    head: {
      contrasts: [
        local own = if std.isString(each) then { type: each } else each;
        { [if own.type == 'mip_sm' then 'projection']: { pretrained_file: $.regressors } } + own
        for each in $.contrasts
      ],
      dropout: 0.2,
    },
  },
  trainer+: {
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: $.warmup, ratio: 1e6 },
    checkpointer+: { save_every_num_batches: 100 },
  },
}

// The shipped model `large`. It keeps its own encoder and marks, and its heads for mappings are
// fitted to that encoder. docs/model-cards.md says how the encoder was trained.
local fitted(also=[]) = { fit: { data: 'mappings/train', also: also, every: 2, around: 6, penalty: 0.01 } };

(import 'base.jsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').roberta_large,
  epochs:: 1,
  learning_rate:: 0,

  // Heads are fitted after an epoch, so there is one that changes nothing.
  train_data_path: 'figurative/train',
  dataset_reader+: { mixed_in: [], max_instances: 2 },
  trainer+: { optimizer+: { parameter_groups: [] } },
  model+: {
    pretrained_file: 'large',
    teacher: null,
    encoder+: { adapter_rank: 8, depth:: null },
    head+: { hidden_dim: 192 },
    description+: { layer: 12, pretrained_file: null },
    word_values+: {
      novelty+: { fit:: null },
      metaphor_type+: { fit:: null },
      salience+: fitted(),
      target_domain+: fitted(),
      domain+: fitted(['lcc-source/train']),
      topic+: fitted(['gordon/train']),
      expression+: fitted(),
    },
  },
}

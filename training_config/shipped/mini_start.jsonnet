// Where mini_distilled starts.
(import 'base_start.jsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').minilm,
  epochs:: 3,
  learning_rate:: 7e-4,
  model+: {
    encoder+: { adapter_rank: 64 },
    head+: { hidden_dim: 128 },
    teacher: { pretrained_file: 'teachers/small-1.safetensors', share: 0.5 },
    word_values+: { domain+: { weight: 0.2 } },
    description+: { layer: 5, penalty: 0.1, own_share: 0.5 },
  },
}

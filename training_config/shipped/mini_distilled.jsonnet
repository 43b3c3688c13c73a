// Where `mini` starts. It needs mini_start, exported to mini_start.safetensors.
(import 'base_distilled.jsonnet') {
  start:: 'mini_start.safetensors',
  model_name:: (import '../lib/inputs.libsonnet').minilm,
  epochs:: 3,
  learning_rate:: 7e-4,
  model+: {
    encoder+: { adapter_rank: 64 },
    head+: { hidden_dim: 128 },
    description+: { layer: 5, own_share: 0.5 },
  },
}

// A pupil of the shape of `mini`.
(import 'pupil.libsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').minilm,
  epochs:: 6,
  learning_rate:: 1e-3,
  model+: { encoder+: { adapter_rank: 64 }, head+: { hidden_dim: 128 }, description+: { layer: 3 } },
}

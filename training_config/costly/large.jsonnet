// A pupil of the shape of `large`.
(import 'pupil.libsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').roberta_large,
  epochs:: 2,
  learning_rate:: 5e-4,
  model+: { encoder+: { adapter_rank: 8 }, head+: { hidden_dim: 192 }, description+: { layer: 14 } },
}

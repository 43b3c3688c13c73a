// The shipped model `mini`, whose encoder is in the package too. `base` teaches all its heads.
(import 'base.jsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').minilm,
  epochs:: 4,
  learning_rate:: 1e-3,

  model+: {
    encoder+: { adapter_rank: 64, depth:: null },
    head+: { hidden_dim: 128 },
    teacher+: { pretrained_file: 'base', heads:: null },
    description+: { layer: 5, own_share: 0.5 },
  },
}

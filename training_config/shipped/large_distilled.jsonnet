// Where `large` starts. To save time, it reads less text, and only its upper half trains.
(import 'base_distilled.jsonnet') {
  start:: 'teachers/large-1.safetensors',
  model_name:: (import '../lib/inputs.libsonnet').roberta_large,
  thinning:: 8,
  model+: { encoder+: { adapter_rank: 8 }, head+: { hidden_dim: 192 }, description+: { layer: 12 } },
  trainer+: { no_grad: ['layer\\.(\\d|1[01])\\.'] },
}

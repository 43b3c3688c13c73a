// Where `small` starts. It has half the depth of `base`.
(import 'base_distilled.jsonnet') {
  start:: 'teachers/small-1.safetensors',
  model_name:: (import '../lib/inputs.libsonnet').distilroberta_base,
  model+: { encoder+: { adapter_rank: 48 }, description+: { layer: 4, own_share: 0.4 } },
}

// The shipped model `small`, which has half the depth of `base`.
(import 'base.jsonnet') {
  start:: 'small-1',
  model_name:: (import '../lib/inputs.libsonnet').distilroberta_base,
  model+: { encoder+: { adapter_rank: 48 }, description+: { layer: 4, own_share: 0.4 } },
}

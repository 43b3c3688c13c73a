// A pupil of the shape of `small`.
(import 'pupil.libsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').distilroberta_base,
  epochs:: 5,
  model+: { encoder+: { adapter_rank: 48 }, description+: { layer: 4 } },
}

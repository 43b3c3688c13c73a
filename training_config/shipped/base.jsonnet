// The shipped model `base`.
(import 'pupil.libsonnet') {
  epochs:: 3,
  model+: { encoder+: { adapter_rank: 28 }, description+: { layer: 7 } },
}

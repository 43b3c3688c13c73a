// The model `base-1`, which learns from `large-1` as well as from the labels.
(import 'lib/shipped.libsonnet') {
  model+: { encoder+: { adapter_rank: 16 }, teacher: { pretrained_file: 'large-1' } },
}

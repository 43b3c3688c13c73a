// The shipped model `small`: half the depth of `base`, taught by `large`. Basic meanings come from
// layer 0 and there are no regressors, so a word that is new to it costs no more than any other.
(import 'lib/shipped.libsonnet') {
  model_name:: (import 'lib/inputs.libsonnet').distilroberta_base,
  contrasts:: ['spv', 'mip'],
  epochs:: 5,
  model+: {
    encoder+: { adapter_rank: 48 },
    basic_meaning+: { layer: 0 },
    teacher: { pretrained_file: 'large', share: 0.75 },
  },
}

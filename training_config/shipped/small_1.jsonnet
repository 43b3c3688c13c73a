// The teacher `teachers/small-1.safetensors`, distilled from `large-1`. Basic meanings come from
// layer 0 and there are no regressors, so a word that is new to it needs no pass of the encoder.
(import '../lib/shipped.libsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').distilroberta_base,
  contrasts:: ['spv', 'mip'],
  epochs:: 5,
  model+: {
    encoder+: { adapter_rank: 48 },
    basic_meaning+: { layer: 0 },
    teacher: { pretrained_file: 'teachers/large-1.safetensors', share: 0.75 },
  },
}

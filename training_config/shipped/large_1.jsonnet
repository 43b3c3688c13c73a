// The teacher `teachers/large-1.safetensors`.
// For a word alone, roberta-large's last layer says little about its
// meaning. So basic meanings come from layer 0, and there are no sensorimotor regressors.
(import '../lib/shipped.libsonnet') {
  model_name:: (import '../lib/inputs.libsonnet').roberta_large,
  contrasts:: ['spv', 'mip'],
  learning_rate:: 4e-4,
  model+: { basic_meaning+: { layer: 0 }, head+: { hidden_dim: 192 } },
}

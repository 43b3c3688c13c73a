// The shipped model `base`. First train base_distilled, and export it to base_distilled.safetensors.
(import 'base_distilled.jsonnet') + (import '../lib/mappings.libsonnet') {
  start:: 'base_distilled.safetensors',
  every:: 2,
  learning_rate:: 2.5e-4,
  // The sensorimotor values are read from these layers, and freezing them halves the backward pass.
  trainer+: { no_grad: ['layer\\.[0-5]\\.'] },
}

// The shipped model `mini`, whose encoder is in the package too. It needs mini_distilled and base_distilled.
(import 'mini_distilled.jsonnet') + (import '../lib/mappings.libsonnet') {
  start:: 'mini_distilled.safetensors',
  learning_rate:: 5e-4,
  model+: { description+: { pretrained_file: 'lancaster' } },
}

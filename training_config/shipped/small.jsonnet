// The shipped model `small`: small_distilled, with the heads for topics and types fitted to it.
(import 'small_distilled.jsonnet') + (import '../lib/mappings.libsonnet') {
  start:: 'small_distilled.safetensors',
  trains:: false,
  every:: 3,
}

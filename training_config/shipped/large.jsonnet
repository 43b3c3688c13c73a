// The shipped model `large`: large_distilled, with the heads for topics and types fitted to it.
(import 'large_distilled.jsonnet') + (import '../lib/mappings.libsonnet') {
  start:: 'large_distilled.safetensors',
  trains:: false,
  every:: 5,
}

// EmbodiedBERT as its paper describes it, on VUA verbs.
(import 'lib/contrast.libsonnet') {
  contrasts:: ['spv', 'mip_sm'],
}

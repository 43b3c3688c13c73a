// MelBERT's contrasts, in EmbodiedBERT's set-up.
(import 'lib/contrast.libsonnet') {
  contrasts:: ['spv', 'mip'],
}

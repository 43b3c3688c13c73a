// The sensorimotor MIP alone.
(import 'lib/contrast.libsonnet') {
  contrasts:: ['mip_sm'],
}

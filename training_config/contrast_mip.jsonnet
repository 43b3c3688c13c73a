// MIP alone: the word's basic meaning against its meaning here.
(import 'lib/contrast.libsonnet') {
  contrasts:: ['mip'],
}

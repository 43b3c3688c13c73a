// SPV alone: the word against its sentence.
(import 'lib/contrast.libsonnet') {
  contrasts:: ['spv'],
}

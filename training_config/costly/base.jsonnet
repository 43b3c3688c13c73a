// A pupil of the shape of `base`.
(import 'pupil.libsonnet') {
  epochs:: 3,
}

// The shipped model `base`. It and the other English models have the same three teachers.
// First train base_start, and export it to base_start.safetensors in the folder where you run this.
(import '../lib/pupil.libsonnet') {
  start:: 'base_start.safetensors',
  teachers:: ['large-1', 'base_start.safetensors', 'small-1'],
  thinning:: 2,
  model+: { encoder+: { adapter_rank: 16 } },
}

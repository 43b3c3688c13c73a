// Where `base` starts. The English models are all distilled from the same three teachers.
// First train base_start, and export it to base_start.safetensors in the root of a checkout. Run this there.
(import '../lib/pupil.libsonnet') {
  start:: 'base_start.safetensors',
  teachers:: ['teachers/large-1.safetensors', 'base_start.safetensors', 'teachers/small-1.safetensors'],
  thinning:: 2,
  model+: { encoder+: { adapter_rank: 16 } },
}

// What the pupils here learn from: three seeds of this, in which the whole encoder trains.
//   allennlp train training_config/costly/teacher.jsonnet --seed 13 -s runs/teacher-13
//   allennlp export-model runs/teacher-13 --output-file runs/teacher-13.safetensors
(import '../large.jsonnet') + (import '../lib/values.libsonnet') {
  final:: true,
  epochs:: 4,
  learning_rate:: 2e-5,
  dataset_reader+: { mixed_in+: [{ data: 'lcc-en/train', to: 'lcc' }] },
  data_loader+: { batch_sampler+: { max_tokens: 2048 } },
  model+: { encoder+: { adapter_rank: null, dropout: 0.1 } },
}

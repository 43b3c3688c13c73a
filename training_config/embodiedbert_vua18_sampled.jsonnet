// The same training for a processor. An epoch draws a quarter of the targets, and leaves out mostly
// easy literal words. Those that it draws are weighted up, so the expected gradient stays the same.
(import 'embodiedbert_vua18.jsonnet') {
  data_loader+: { batch_sampler+: { type: 'sampled_literals', share: 0.25 } },
}

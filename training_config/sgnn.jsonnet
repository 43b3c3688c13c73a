// SGNN (Wan et al. 2023): GloVe and a word's Lancaster norms into a recurrent net, on VUA-18.
local input = import 'lib/inputs.libsonnet';

(import 'lib/bilstm.libsonnet') {
  data:: 'vua18',
  inputs:: { glove: input.glove(), norms: input.norms() },
  epochs:: 15,
  learning_rate:: 5e-3,
  model+: { input_dropout: 0.1, dropout: 0.3 },
}

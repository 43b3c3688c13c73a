// Control: a random vector for each word, in place of VE.
local input = import 'lib/inputs.libsonnet';

(import 'lib/bilstm.libsonnet') {
  inputs:: { bert: input.bert(), random: input.random(50) },
}

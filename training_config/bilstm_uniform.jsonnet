// Control: the same positive vector for every word, in place of VE.
local input = import 'lib/inputs.libsonnet';

(import 'lib/bilstm.libsonnet') {
  inputs:: { bert: input.bert(), uniform: input.uniform(50) },
}

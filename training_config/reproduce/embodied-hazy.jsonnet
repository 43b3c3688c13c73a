local t = import 'table.libsonnet';

t.table('EmbodiedBERT: the basic and contextual values of "hazy"', [{ type: 'senses', run: 'embodiedbert_sampled' }])

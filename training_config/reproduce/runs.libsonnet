// Every run that a table needs. `minutes` is an estimate for one seed, on two cores with bfloat16.
local input = import '../lib/inputs.libsonnet';
local three = [13, 14, 15];
local five = std.range(13, 17);
local hazy = [
  { sentence: 'The hills looked blue in the hazy morning light .', target: 'hazy' },
  { sentence: 'He had only a hazy idea of the rules .', target: 'hazy' },
];

// Each of VUA's test sets has a second set of tokens, which takes the marks of the first.
local twins = {
  'vua18/test': 'vua18-melbert/test',
  'vua18-melbert/test': 'vua18/test',
  'vua20/test': 'vua20/test-verbs',
};
local scored(sets) = {
  score_on: sets,
  carry: { [twins[data]]: data for data in sets if std.objectHas(twins, data) },
};

// The test data is scored once, afterwards, by `reproduce` itself.
local trained(config, minutes, score_on, seeds=[13]) = scored(score_on) {
  config: config { evaluate_on_test: false },
  minutes: minutes,
  seeds: seeds,
};
local on_mohx(config, seeds=three) = {
  config: config,
  minutes: 3,
  folds: { scheme: 'gao' },
  score_on: ['mohx/test-folds'],
  seeds: seeds,
};
local ablations = {
  bilstm_bert: import '../bilstm_bert.jsonnet',
  bilstm_random: import '../bilstm_random.jsonnet',
  bilstm_uniform: import '../bilstm_uniform.jsonnet',
  bilstm_ve: import '../bilstm_ve.jsonnet',
  bilstm_graded_ve: import '../bilstm_graded_ve.jsonnet',
  bilstm_ve_glove: import '../bilstm_ve_glove.jsonnet',
};
local rates = ['0.0015', '0.006', '0.012'];  // Beside each config's own.
local on_vua = ['bilstm_bert', 'bilstm_random', 'bilstm_uniform', 'bilstm_ve', 'bilstm_ve_glove'];
local vua_rates = ['0.0005', '0.001', '0.002', '0.003', '0.005', '0.008'];
local vua = ['vua18/test', 'vua-verb/test'];
local zero_shot = ['vua18/dev-clean', 'vua18/test', 'mohx', 'trofi'];
local as_published = ['vua18-melbert/test', 'mohx', 'trofi'];
local whole_dev = ['vua18-melbert/dev-clean'];
local in_context = { contextual: 'contextual-norms/test' };
local english(name, minutes) = scored(['vua18/test', 'vua20/test', 'mohx', 'trofi', 'figurative/dev']) {
  model: name,
  minutes: minutes,
  baselines: {
    [data]: 'vua20/train-full'
    for data in ['vua18/test', 'vua18-melbert/test', 'vua20/test', 'vua20/test-verbs']
  },
  values: in_context {
    novelty: 'vua-novelty/test',
    domain: 'lcc-source/dev',
    pos: 'vua18/test',
    mappings_dev: 'mappings/dev',
    mappings_test: 'mappings/test',
    medical: 'medical',
    deliberate: 'reddit',
    topics: 'gordon/test',
    metaphor_type: 'vua-types/test',
    expressions: 'lcc-en/dev',
  },
};
local by_head = {
  'cometa/test': 'strict',
  'meta4xnli-es/dev': 'strict',
  'meta4xnli-en/dev': 'strict',
  'komet/test': 'komet',
};
local not_vua = std.objectFields(by_head) + ['lcc-es/dev', 'lcc-ru/dev'];
local on_verbs(config) = trained(config { epochs:: 2 }, 32, ['vua-verb/test'], five);
local classifier = import '../classifier_ve.jsonnet';
local on_trofi(change) =
  on_mohx((import '../classifier_ve_trofi.jsonnet') + change, [13]) { minutes: 60, score_on: ['trofi/test-folds'] };
local without_ve = { inputs+:: { visibility:: null } };
local sgnn = import '../sgnn.jsonnet';
local tuned = import '../bilstm_ve_vua_tuned.jsonnet';
local on_a_sample(config) = trained(config, 80, as_published) { threshold_on: config.validation_data_path };
local whole = import '../embodiedbert_vua18.jsonnet';
local half = import '../embodiedbert_vua18_half.jsonnet';
local sampled = (import '../embodiedbert_vua18_sampled.jsonnet') { validation_data_path: 'vua18-melbert/dev-sample' };
local melbert = { contrasts:: ['spv', 'mip'] };
local tagger = import '../embodiedbert_tagger.jsonnet';

{
  rate_points:: [
    { curve: name, rate: std.parseJson(rate), run: '%s_rate_%s' % [name, rate] }
    for name in std.objectFields(ablations)
    for rate in rates
  ] + [
    { curve: name, rate: ablations[name].learning_rate, run: name }
    for name in std.objectFields(ablations)
  ],
  vua_rate_points:: [
    { curve: name, rate: std.parseJson(rate), run: '%s_vua_rate_%s' % [name, rate] }
    for name in on_vua
    for rate in vua_rates
  ],

  bilstm_ve_random_folds: {
    config: ablations.bilstm_ve,
    minutes: 30,
    folds: { scheme: 'random', repeats: 10 },
  },
  bilstm_ve_lemma_folds: on_mohx(ablations.bilstm_ve) { folds: { scheme: 'lemma' }, score_on: [] },
  gao_vua: trained(import '../gao_vua.jsonnet', 9, vua, three),
  bilstm_ve_vua: trained(import '../bilstm_ve_vua.jsonnet', 9, vua, three),
  gao_vua_tuned: trained(tuned { inputs:: (import '../gao.jsonnet').inputs }, 10, vua, three),
  bilstm_ve_vua_tuned: trained(tuned, 10, vua, three),

  bilstm_ve300: on_mohx(import '../bilstm_ve300.jsonnet'),
  classifier_ve: on_mohx(classifier) { minutes: 20 },
  classifier_plain: on_mohx(classifier + without_ve) { minutes: 20 },
  classifier_ve_vua: trained(import '../classifier_ve_vua.jsonnet', 30, ['vua-verb/test']),
  classifier_ve_trofi: on_trofi({}),
  classifier_plain_trofi: on_trofi(without_ve),

  regressors: { config: import '../sensorimotor.jsonnet', minutes: 3 },
  regressors_roberta: { config: import '../sensorimotor_roberta.jsonnet', minutes: 3 },
  sgnn: trained(sgnn, 2, ['vua18/test']),
  sgnn_tuned: trained(tuned { inputs:: sgnn.inputs }, 2, ['vua18/test']),
  sgnn_wide: trained(import '../sgnn_wide.jsonnet', 4, ['vua18/test']),
  sgnn_contextual: trained(tuned { inputs:: sgnn.inputs { bert: input.bert() } }, 10, ['vua18/test']),
  tagger: trained(tagger, 13, zero_shot, three) { probes: hazy },
  tagger_mip: trained(tagger { contrasts:: ['spv', 'mip'] }, 13, zero_shot, three),
  tagger_vua20: trained(tagger { data:: 'vua20' }, 13, ['vua20/test']),
  tagger_vua20_full: trained(
    tagger { data:: 'vua20', train_data_path: 'vua20/train-full', validation_data_path: null }, 14, ['vua20/test']
  ),
  embodiedbert_verbs: on_verbs(import '../embodiedbert.jsonnet'),
  melbert_verbs: on_verbs(import '../melbert.jsonnet'),
  embodiedbert: trained(whole, 480, as_published, five) { probes: hazy, values: in_context },
  melbert: trained(whole + melbert, 480, as_published, five),
  embodiedbert_half: trained(half, 220, as_published) { probes: hazy, values: in_context },
  melbert_half: trained(half + melbert, 220, as_published),
  embodiedbert_vua20: trained(import '../embodiedbert_vua20.jsonnet', 750, ['vua20/test'], five),
  embodiedbert_sampled: on_a_sample(sampled) + scored(as_published + whole_dev) { probes: hazy, values: in_context },
  melbert_sampled: on_a_sample(sampled + melbert),

  rnn_hg: on_mohx(import '../rnn_hg.jsonnet', [13]),
  rnn_mhca: on_mohx(import '../rnn_mhca.jsonnet', [13]),
  misnet: on_mohx(import '../misnet.jsonnet', [13]) { minutes: 12 },
  basicbert: trained((import '../basicbert.jsonnet') { epochs:: 1 }, 10, ['vua-verb/test']),

  mini: english('mini', 2),
  base: english('base', 5),
  large: english('large', 15),
  multilingual: scored(['vua18/test', 'vua20/test', 'psu-cmc'] + not_vua) {
    model: 'multilingual',
    minutes: 6,
    heads: by_head,
    baselines: { 'vua18/test': 'vua20/train-full', 'vua20/test': 'vua20/train-full' }
               + { [data]: std.split(data, '/')[0] + '/train' for data in not_vua },
  },
  multilingual_no_slovene: trained((import '../shipped/multilingual.jsonnet') { slovene:: false }, 40, ['komet/test']),
  tagger_cometa: trained(import '../tagger_cometa.jsonnet', 12, ['cometa/dev', 'cometa/test']),

} + {
  [name]: on_mohx(ablations[name])
  for name in std.objectFields(ablations)
} + {
  ['%s_rate_%s' % [name, rate]]:
    on_mohx(ablations[name] { learning_rate:: std.parseJson(rate) }, [13]) { score_on: [] }
  for name in std.objectFields(ablations)
  for rate in rates
} + {
  ['%s_vua_rate_%s' % [name, rate]]: trained(
    (import '../bilstm_ve_vua.jsonnet') { inputs:: ablations[name].inputs, learning_rate:: std.parseJson(rate) }, 3, vua
  )
  for name in on_vua
  for rate in vua_rates
}

import pytest
import torch
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from scipy.stats import pearsonr

from metaphor_allennlp.core.evaluation import scores
from metaphor_allennlp.core.lexicons import regressor_weights
from metaphor_allennlp.data.token_indexers.keys import word_key
from metaphor_allennlp.models.metric import MetaphorScores
from metaphor_allennlp.models.sensorimotor_regressor import NormsCorrelation
from metaphor_allennlp.modules.contrasts import Contrast, ContrastHead, Meanings
from metaphor_allennlp.modules.projection import Projection


def test_scores_count_only_annotated_words_and_add_up_over_batches():
    metric = MetaphorScores()
    annotated = torch.tensor([[True, True, True, False]])
    metric(torch.tensor([[1, 1, 0, 1]]), torch.tensor([[1, 0, 1, 0]]), annotated)
    metric(torch.tensor([1, 0, 0, 0]), torch.tensor([1, 1, 0, 0]))
    expected = {"precision": 2 / 3, "recall": 2 / 4, "f1": 4 / 7, "accuracy": 4 / 7, "count": 7}
    assert metric.get_metric(reset=True) == pytest.approx(expected)
    assert metric.get_metric() == dict.fromkeys(expected, 0)


def test_deepmets_published_counts():
    result = scores.from_counts(17206, 1008, 864, 3118)
    assert [round(100 * result[key], 1) for key in scores.RATES[:3]] == [75.6, 78.3, 76.9]


def test_the_mean_and_spread_of_folds():
    summary = scores.over_folds([dict.fromkeys(scores.KEYS, value) for value in (0.2, 0.4, 0.6)])
    assert (summary["f1"], summary["f1_std"]) == pytest.approx((0.4, 0.2))


def test_correlations_agree_with_scipy():
    predicted, gold = torch.rand(2, 30, 11)
    metric = NormsCorrelation()
    metric(predicted[:7], gold[:7])
    metric(predicted[7:], gold[7:])
    result = metric.get_metric(reset=True)
    by_dimension, by_word = (pearsonr(predicted, gold, axis=axis).statistic for axis in (0, 1))
    assert result["pearson_visual"] == pytest.approx(by_dimension[5], abs=1e-5)
    assert result["pearson_mean"] == pytest.approx(by_dimension.mean(), abs=1e-5)
    assert result["pearson_by_word"] == pytest.approx(by_word.mean(), abs=1e-5)


SENTENCE, CONTEXTUAL, BASIC = torch.tensor([[[2.0]], [[3.0]], [[5.0]]])
MEANINGS = Meanings(SENTENCE, CONTEXTUAL, BASIC)


def set_to(layer, *weights):
    state = {"weight": torch.tensor(weights).float(), "bias": torch.full([len(weights)], 0.5)}
    layer.load_state_dict(state)


@pytest.mark.parametrize(("name", "expected"), [("spv", 2 + 30.5), ("mip", 5 + 30.5)])
def test_spv_and_mip(name, expected):
    contrast = Contrast.by_name(name)(input_dim=1, output_dim=1)
    set_to(contrast.linear, [1, 10])
    assert contrast(MEANINGS, MEANINGS).item() == expected


@pytest.mark.parametrize(
    ("name", "expected"), [("spv_compared", 6132.5), ("mip_compared", 15235.5)]
)
def test_compared_vectors(name, expected):
    contrast = Contrast.by_name(name)(input_dim=1, output_dim=1)
    set_to(contrast.linear, [1, 10, 100, 1000])
    assert contrast(MEANINGS, MEANINGS).item() == expected


def test_context_attention_looks_back_in_each_direction():
    inner = {"type": "padded_bilstm", "hidden_size": 4, "precision": "float32"}
    settings = Params({"type": "context_attention", "encoder": inner, "window": 2, "heads": 2})
    attention = Seq2SeqEncoder.from_params(settings, input_size=3)
    output = attention(torch.randn(1, 6, 3), torch.arange(6).unsqueeze(0) < 5)[0]
    for head, seen in ((slice(0, 2), output[1:3]), (slice(6, 8), output[4:6])):
        expected = (seen[:, head] @ output[3, head]).softmax(0) @ seen[:, head]
        torch.testing.assert_close(output[3, 8:][head], expected)
    assert not output[5, :8].any()


def test_mip_sm():
    contrast = Contrast.by_name("mip_sm")(1, 1, Lazy(Projection, hidden_dims=[1]))
    # Each regressor is 2 * relu(x - 4) + 1, so it gives 3 for the basic 5 and 1 for the other 3.
    for parameter, value in zip(contrast.projection.parameters(), (1, 2, -4, 1), strict=True):
        parameter.fill_(value)
    set_to(contrast.linear, [1] * 11 + [10] + [100] * 11 + [1000])
    assert contrast(MEANINGS, MEANINGS).item() == 33 + 50 + 1100 + 3000 + 0.5
    all_dropped = Meanings(*torch.zeros(3, 1, 1))
    assert contrast(all_dropped, MEANINGS).item() == 33 + 1100 + 0.5  # The values are untouched.
    explained = ContrastHead(1, [Lazy(lambda **_: contrast)]).explain(CONTEXTUAL, BASIC)
    assert (explained["basic"].tolist(), explained["contextual"].tolist()) == (
        [[3] * 11],
        [[1] * 11],
    )


def test_the_two_way_head_gives_the_softmaxs_logit():
    params = Params({"contrasts": [{"type": "spv"}], "two_way": True})
    head = ContrastHead.from_params(params, input_dim=1)
    set_to(head.contrasts[0].linear, [0.5, -0.5])
    head.contrasts[0].linear.bias.data.fill_(1.5)
    set_to(head.output, [1], [3])
    expected = torch.tensor([1.5, 3.5]).softmax(0)[1]
    assert head(SENTENCE, CONTEXTUAL, BASIC).sigmoid().item() == pytest.approx(expected.item())


def test_the_batched_regressors_are_eleven_separate_networks():
    projection, vectors = Projection(6, [5, 4]), torch.randn(2, 3, 6)
    for number in range(11):
        (w1, w2, w3), (b1, b2, b3) = (
            [layer[number] for layer in layers]
            for layers in (projection.weights, projection.biases)
        )
        alone = ((vectors @ w1 + b1).relu() @ w2 + b2).relu() @ w3 + b3
        assert torch.allclose(projection(vectors)[..., number], alone[..., 0], atol=1e-6)


def test_saved_regressors_give_the_values_of_the_trained_ones(tmp_path):
    torch.manual_seed(0)
    trained, vectors = Projection(12, [8, 6]), torch.randn(50, 12) * 3 + 1
    trained.fit_input(vectors)
    arrays = {name: tensor.numpy() for name, tensor in trained.state_dict().items()}
    regressor_weights.save(arrays, tmp_path / "mine.npz", [])
    loaded = Projection(12, [8, 6], str(tmp_path / "mine.npz"))
    assert 0 < (loaded(vectors) - trained(vectors)).abs().max() < 0.01


@pytest.mark.parametrize("name", regressor_weights.SHIPPED)
def test_shipped_regressors_refuse_another_width(name):
    with pytest.raises(ConfigurationError, match=r"\[1024, 384, 192\]"):
        Projection(1024, pretrained_file=name)


def test_word_keys_never_change():
    assert word_key("metaphor") == 2303361896157810376


def test_the_padded_bilstm_computes_what_allennlps_does():
    stock = Seq2SeqEncoder.by_name("lstm")(3, 2, bidirectional=True)
    ours = Seq2SeqEncoder.by_name("padded_bilstm")(3, 2, "float32")
    weights = stock._module.state_dict()
    for half, suffix in ((ours.forwards, ""), (ours.backwards, "_reverse")):
        half.load_state_dict({name: weights[name + suffix] for name in half.state_dict()})
    inputs, mask = torch.randn(3, 5, 3), torch.arange(5) < torch.tensor([[2], [5], [1]])
    torch.testing.assert_close(ours(inputs, mask), stock(inputs, mask))

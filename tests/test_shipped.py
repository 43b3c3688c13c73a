"""The models that the package carries."""

import pytest
from allennlp.predictors import Predictor

import metaphor_allennlp
from metaphor_allennlp import MetaphorError, hub
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.experiments import configs
from metaphor_allennlp.experiments.archives import opened_model
from metaphor_allennlp.models import packed


@pytest.mark.parametrize("name", packed.SHIPPED)
def test_a_shipped_model_is_small_and_comes_from_its_config(name):
    assert packed.locate(name).stat().st_size <= 10_000_000
    assert packed.load(name)[0] == configs.read_config(configs.SHIPPED / f"{name}.jsonnet")


def test_the_shipped_regressors_are_small():
    files = packed.locate("base").parent.glob("regressors-*")
    assert sum(path.stat().st_size for path in files) <= 8_000_000


@pytest.fixture(scope="module")
def detector():
    try:
        hub.encoder_folder(packed.load("base")[0]["model"]["encoder"]["model_name"])
    except MetaphorError:
        pytest.skip("needs roberta-base, from the hub or its cache")
    return metaphor_allennlp.load("base")


def test_merged_adapters_score_as_separate_ones_do(detector):
    marked = detector(" ".join(" ".join(row.words) for row in read_sentences("sample/dev")))
    with opened_model("base") as folder:
        plain = Predictor.from_path(folder).predict_batch_json([{"words": s.words} for s in marked])
    for sentence, prediction in zip(marked, plain, strict=True):
        assert sentence.scores == pytest.approx(prediction["scores"], abs=0.08)


def test_base_tells_a_metaphor_from_its_literal_twin(detector):
    figurative, literal = detector("Rumours poisoned the debate. She cut the bread.")
    assert (figurative.metaphors, literal.metaphors) == (["poisoned"], [])

"""The scorers of topics, types and expressions, on outputs that the test writes."""

from types import SimpleNamespace

import numpy
import pytest
from allennlp.common import Params
from sklearn.metrics import roc_auc_score

from metaphor_allennlp.shipping.scores import mapping_scores, type_scores
from metaphor_allennlp.shipping.scores.head_outputs import HeadOutputs

TEXT = "Debt{t} in towns grows{m} like{s} wild{d} weeds{d}"
COLUMNS = {
    "pos": ["NOUN", "ADP", "NOUN", "VERB", "ADP", "ADJ", "NOUN"],
    "topic": [None, None, None, 0, None, 0, 0],
    "metaphor_type": ["other"] * 4 + ["signal", "direct", "other"],
}


@pytest.fixture
def score(tmp_path):
    (path := tmp_path / "a.tagged").write_text(TEXT)
    head = SimpleNamespace(training_only=False, columns=lambda name, *_: {name: COLUMNS[name]})
    archive = SimpleNamespace(
        config=Params({"model": {}, "dataset_reader": {}}),
        model=SimpleNamespace(word_values=dict.fromkeys(COLUMNS, head)),
    )
    logits = numpy.array([[-1, -1, -1, 1, -1, 1, 1]]).T
    outputs = HeadOutputs(archive, None)
    outputs.of_sentences = lambda _: [dict.fromkeys(COLUMNS) | {"logits": logits}]
    return lambda scorer: scorer(outputs, str(path))[1]


def test_topics_are_scored_beside_the_nearest_noun(score):
    found = score(mapping_scores.topic)
    assert (found["accuracy"], found["baseline"]["accuracy"]) == (1, 0)


def test_the_area_under_the_curve_agrees_with_scikit_learn():
    chances, gold = numpy.array([0.1, 0.4, 0.4, 0.9, 0.2, 0.4]), numpy.array([0, 1, 0, 1, 1, 0])
    assert mapping_scores._auc(chances, gold) == pytest.approx(roc_auc_score(gold, chances))


def test_direct_metaphors_and_signals_share_one_f1(score):
    found = score(type_scores.metaphor_type)
    assert (found["count"], found["f1"], found["baseline"]["f1"]) == (3, 0.8, 0.8)
    assert type_scores.type_counts(["direct", "signal", None], ["signal", "signal", "other"]) == (
        [False, True, False],
        [2, 2, 0],
    )

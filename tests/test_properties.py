"""What must hold for any input. The examples are the same in every run."""

import csv
import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import metaphor_allennlp
from metaphor_allennlp.core.corpora.formats import read_file, write_json_lines
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.models.metric import MetaphorScores

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
labels = st.integers(0, 1)
words = st.text(
    st.characters(exclude_categories=["C", "Z"]) | st.sampled_from("\",;'="), min_size=1
)


@st.composite
def sentences(draw):
    chosen = draw(st.lists(words, min_size=1, max_size=6))
    return Sentence(tuple(chosen), (Target(draw(st.integers(0, len(chosen) - 1)), draw(labels)),))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.fixture(scope="module")
def detector(tagger):
    return metaphor_allennlp.load(tagger)


@seeded
@given(st.lists(sentences(), min_size=1, max_size=4))
def test_json_lines_give_back_their_rows(folder, rows):
    write_json_lines(rows, folder / "rows.jsonl")
    assert read_file(folder / "rows.jsonl") == rows


@seeded
@given(
    st.lists(sentences(), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_spreadsheet_gives_back_its_rows(folder, rows, separator, encoding):
    with (folder / "rows.csv").open("w", encoding=encoding, newline="") as file:
        table = csv.writer(file, delimiter=separator)
        table.writerow(["Label", "Sentence", "Target Index"])
        table.writerows([r.targets[0].label, " ".join(r.words), r.targets[0].index] for r in rows)
    assert read_file(folder / "rows.csv") == rows


@seeded
@given(st.text(st.characters(exclude_categories=[]) | st.sampled_from(" \n\r.-\u2019\u200b")))
def test_any_text_gets_finite_scores_and_offsets_that_slice_it(detector, text):
    for sentence in detector(text):
        assert [text[start:end] for start, end in sentence.offsets] == sentence.words
        assert len(sentence.scores) == len(sentence.words)
        assert all(math.isfinite(score) and 0 <= score <= 1 for score in sentence.scores)


@seeded
@given(st.lists(st.tuples(labels, labels), min_size=1))
def test_scores_agree_with_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    ours = MetaphorScores()
    ours(torch.tensor(predicted), torch.tensor(gold))
    rates = metrics.precision_recall_fscore_support(
        gold, predicted, average="binary", zero_division=0
    )[:3]
    theirs = [*rates, metrics.accuracy_score(gold, predicted), len(pairs)]
    assert list(ours.get_metric().values()) == pytest.approx(theirs)

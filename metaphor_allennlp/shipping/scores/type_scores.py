"""Scores the finding of direct metaphors and their signals."""

from collections.abc import Sequence
from typing import Any

import numpy

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.evaluation.gold import read_words
from metaphor_allennlp.shipping.scores.head_outputs import HeadOutputs
from metaphor_allennlp.shipping.scores.measures import (
    Scored,
    measured,
    with_baseline,
)

_DIRECT = ("direct", "signal")


def metaphor_type(outputs: HeadOutputs, data: str) -> Scored:
    """F1 over direct metaphors and signals together."""
    words = read_words(data)
    rows = read_sentences(data)
    by_row = outputs.described(rows)
    gold = [word.target.value("metaphor_type") for word in words]
    sentences = [word.sentence_number for word in words]

    def scores(types: list[list[Any]]) -> dict[str, Any]:
        found = [types[word.row_number - 1][word.target.index] for word in words]
        return measured("f1", _f1, sentences, *type_counts(found, gold))

    found = [values["metaphor_type"] for values in by_row]
    trivial = [after_like(row.words, v["pos"]) for row, v in zip(rows, by_row, strict=True)]
    shown = [(w, found[w.row_number - 1][w.target.index]) for w in words]
    kept = [[word.id, kind] for word, kind in shown if kind in _DIRECT]
    return kept, with_baseline(scores, found, trivial) | {"count": sum(g in _DIRECT for g in gold)}


def type_counts(found: Sequence[Any], gold: Sequence[Any]) -> tuple[list[bool], list[int]]:
    """For each word: whether it is rightly typed, and how often it counts in F1's denominator."""
    pairs = list(zip(found, gold, strict=True))
    right = [a == b and a in _DIRECT for a, b in pairs]
    return right, [(a in _DIRECT) + (b in _DIRECT) for a, b in pairs]


def _f1(right: numpy.ndarray, counted: numpy.ndarray) -> float:
    return 2 * right.sum() / max(counted.sum(), 1)


def after_like(words: Sequence[str], tags: Sequence[str]) -> list[str | None]:
    """The baseline: the preposition "like" is a signal, and the next noun is a direct metaphor."""
    types: list[str | None] = [None] * len(words)
    for place in range(len(words)):
        noun = next((at for at in range(place, len(words)) if tags[at] == "NOUN"), None)
        if words[place].lower() == "like" and tags[place] == "ADP" and noun is not None:
            types[place], types[noun] = "signal", "direct"
    return types

"""From the numbers that a head gives for each word, to its columns. Both engines use this."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy

from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.detection.engines.pieces import stretches

Columns = dict[str, list[Any]]

LOGITS = "logits"  # Among a tagger's outputs, that of its own score.

# A pointer has a score for each distance to the left and to the right, up to these bounds.
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 16)
DISTANCE_COUNT = 2 * len(_DISTANCES) + 1


def sigmoid(logits: numpy.ndarray) -> numpy.ndarray:
    return numpy.exp(-numpy.logaddexp(0, -logits))


def scheme(name: str, outputs: numpy.ndarray, **_: Any) -> Columns:
    return {f"{name}_scores": sigmoid(outputs[:, 0]).tolist()}


def rating(name: str, outputs: numpy.ndarray, low: float, high: float, **_: Any) -> Columns:
    return {name: outputs[:, 0].astype(float).clip(low, high).round(3).tolist()}


def classes(name: str, outputs: numpy.ndarray, labels: list[str], **_: Any) -> Columns:
    return {name: [labels[best] for best in outputs.argmax(1).tolist()]}


def domain(name: str, outputs: numpy.ndarray, sure: float = 0.0, **_: Any) -> Columns:
    """None where the best domain is less likely than `sure`, or is none of the named ones."""
    families = domains.families()
    best = classes(name, outputs, list(families))[name]
    found = [None if each == domains.OTHER else each for each in best]
    if sure:
        chances = 1 / numpy.exp(outputs - outputs.max(1, keepdims=True)).sum(1)
        found = [each if p >= sure else None for each, p in zip(found, chances, strict=True)]
    return {name: found, f"{name}_family": [each and families[each] for each in found]}


@lru_cache(maxsize=256)
def distance_classes(length: int) -> numpy.ndarray:
    """For each pair of a sentence's words, which distance score the first gives to the second."""
    steps = numpy.arange(length) - numpy.arange(length)[:, None]
    bands = numpy.searchsorted(_DISTANCES, abs(steps), side="right")
    return (len(_DISTANCES) + numpy.sign(steps) * bands).astype(numpy.int8)


def pointer(
    name: str, outputs: numpy.ndarray, sentences: Sequence[Sequence[str]], **_: Any
) -> Columns:
    """Give each word the index of the word that it points at, or None if it points at itself.

    A word's outputs are its distance scores, a query and a key.
    """
    by_distance = outputs[:, :DISTANCE_COUNT]
    queries, keys = numpy.hsplit(outputs[:, DISTANCE_COUNT:], 2)
    found: list[int | None] = []
    for rows in stretches(sentences):
        if length := rows.stop - rows.start:
            scores = by_distance[rows][numpy.arange(length)[:, None], distance_classes(length)]
            best = (scores + queries[rows] @ keys[rows].T).argmax(1).tolist()
            found += [None if other == own else other for own, other in enumerate(best)]
    return {name: found}


def described(basic: numpy.ndarray, in_context: numpy.ndarray, own_share: float) -> list[Any]:
    """The `basic` and `contextual` sensorimotor values, on the norms' scale."""
    basic = basic.clip(0, 5)
    return [basic, own_share * basic + (1 - own_share) * in_context.clip(0, 5)]


DECODERS: dict[str, Any] = {
    each.__name__: each for each in (scheme, rating, classes, domain, pointer)
}

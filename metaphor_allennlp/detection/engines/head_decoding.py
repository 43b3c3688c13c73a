"""From the numbers that a head gives for each word, to its columns. Both engines use this."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import numpy

from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.lexicons.source_lexicon import load_lexicon
from metaphor_allennlp.detection.engines.pieces import stretches

Columns = dict[str, list[Any]]

LOGITS = "logits"  # Among a tagger's outputs, that of its own score.

# A head of classes also gives its best label's probability, in a column such as `domain.chance`.
CHANCE = ".chance"

# A pointer has a score for each distance to the left and to the right, up to these bounds.
_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 16)
DISTANCE_COUNT = 2 * len(_DISTANCES) + 1


def sigmoid(logits: numpy.ndarray) -> numpy.ndarray:
    return numpy.exp(-numpy.logaddexp(0, -logits))


def scheme(name: str, outputs: numpy.ndarray, **_: Any) -> Columns:
    return {f"{name}_scores": sigmoid(outputs[:, 0]).tolist()}


def rating(name: str, outputs: numpy.ndarray, low: float, high: float, **_: Any) -> Columns:
    return {name: outputs[:, 0].astype(float).clip(low, high).round(3).tolist()}


def chance(name: str, outputs: numpy.ndarray, **_: Any) -> Columns:
    return {name: sigmoid(outputs[:, 0]).astype(float).round(3).tolist()}


def span(name: str, outputs: numpy.ndarray, **_: Any) -> Columns:
    """Flag each word that is in one span with the word before it."""
    return {name: (outputs[:, 0] > 0).tolist()}


def classes(
    name: str, outputs: numpy.ndarray, labels: list[str], sure: float = 0.0, **_: Any
) -> Columns:
    """Give each word its likeliest label, or None if that is less likely than `sure`."""
    best = [labels[number] for number in outputs.argmax(1).tolist()]
    return _chosen(name, best, softmax(outputs).max(1), sure)


def softmax(outputs: numpy.ndarray) -> numpy.ndarray:
    raised = numpy.exp(outputs - outputs.max(1, keepdims=True))
    return raised / raised.sum(1, keepdims=True)


def _chosen(name: str, labels: list[Any], chances: numpy.ndarray, sure: float) -> Columns:
    listed = chances.tolist()
    kept = [label if each >= sure else None for label, each in zip(labels, listed, strict=True)]
    return {name: kept, name + CHANCE: listed}


def domain(
    name: str,
    outputs: numpy.ndarray,
    sentences: Sequence[Sequence[str]] = (),
    sure: float = 0.0,
    lexicon_weight: float | None = None,
    **_: Any,
) -> Columns:
    """Give each word a source domain and its family, or None if that is less likely than `sure`.

    A `lexicon_weight` is added to the logits of the families that the source lexicon lists for the
    word. The likeliest family is then chosen first, and the domain within it.
    """
    families = domains.families()
    names = list(families)[: outputs.shape[1]]
    if lexicon_weight is None:
        columns = classes(name, outputs, names, sure)
    else:
        members = _family_members()[: len(names)]
        listed = numpy.array([_listed_families(word) for word in chain(*sentences)])
        chances = softmax(outputs + lexicon_weight * listed @ members.T)
        by_family = chances @ members
        best = (chances * members.T[by_family.argmax(1)]).argmax(1).tolist()
        columns = _chosen(name, [names[number] for number in best], by_family.max(1), sure)
    found = [None if each == domains.OTHER else each for each in columns[name]]
    return columns | {name: found, f"{name}_family": [each and families[each] for each in found]}


@cache
def _family_members() -> numpy.ndarray:
    """A (domains, families) matrix, with a 1 where the domain is in the family."""
    own = numpy.array(list(domains.families().values()))
    return (own[:, None] == numpy.array(domains.family_names())).astype(numpy.float32)


@lru_cache(maxsize=1 << 15)
def _listed_families(word: str) -> numpy.ndarray:
    listed = load_lexicon().families_of(word)
    return numpy.array([each in listed for each in domains.family_names()], numpy.float32)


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
    each.__name__: each for each in (scheme, rating, chance, span, classes, domain, pointer)
}

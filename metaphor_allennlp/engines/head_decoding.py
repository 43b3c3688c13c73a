"""From the numbers that a head gives for each word, to its columns. Both engines use this."""

from typing import Any

import numpy

from metaphor_allennlp.corpora import domains

Columns = dict[str, list[Any]]

LOGITS = "logits"  # Among a tagger's outputs, that of its own score.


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
    chances = 1 / numpy.exp(outputs - outputs.max(1, keepdims=True)).sum(1)
    found = [
        each if chance >= sure and each != domains.OTHER else None
        for each, chance in zip(best, chances.tolist(), strict=True)
    ]
    return {name: found, f"{name}_family": [each and families[each] for each in found]}


def described(basic: numpy.ndarray, in_context: numpy.ndarray, own_share: float) -> list[Any]:
    """The `basic` and `contextual` sensorimotor values, on the norms' scale."""
    basic = basic.clip(0, 5)
    return [basic, own_share * basic + (1 - own_share) * in_context.clip(0, 5)]


DECODERS: dict[str, Any] = {each.__name__: each for each in (scheme, rating, classes, domain)}

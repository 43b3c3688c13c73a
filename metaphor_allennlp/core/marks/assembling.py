"""Makes a marked document, from its sentences or from the parts in which it was streamed."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from metaphor_allennlp.core.marks.columns import DIMENSIONS, column_named
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.marks.token_table import Origin

_NO_PROFILE = [np.nan] * len(DIMENSIONS)


class SentenceMarks(NamedTuple):
    """One sentence's share of the table. A token that was not judged has the score None.

    `start` and `offsets` count characters of the document, and `spans` words of the sentence.
    """

    start: int
    text: str
    offsets: Sequence[Sequence[int]] = ()
    scores: Sequence[float | None] = ()
    marks: Sequence[int] = ()
    is_word: Sequence[bool] = ()
    values: Mapping[str, Sequence[Any]] = {}
    spans: Mapping[str, Sequence[Sequence[int]]] = {}


def document_of(origin: Origin, sentences: Sequence[SentenceMarks]) -> MarkedDocument:
    sizes = [len(each.offsets) for each in sentences]
    offsets = _pairs(chain.from_iterable(each.offsets for each in sentences))
    values = {}
    for name in _names(each.values for each in sentences):
        columns = (each.values.get(name) or [None] * len(each.offsets) for each in sentences)
        values[name] = stored(name, chain.from_iterable(columns))
    return MarkedDocument(
        **origin.origin(),
        text="".join(each.text for each in sentences),
        start=sentences[0].start if sentences else 0,
        sentence_starts=np.array([each.start for each in sentences], int),
        starts=offsets[:, 0],
        ends=offsets[:, 1],
        scores=np.array([score for each in sentences for score in each.scores], float),
        is_metaphor=np.array([mark for each in sentences for mark in each.marks], bool),
        is_word=np.array([flag for each in sentences for flag in each.is_word], bool),
        values=values,
        spans=_shifted_spans([each.spans for each in sentences], sizes),
    )


def joined(origin: Origin, streamed: Iterable[MarkedDocument]) -> MarkedDocument:
    """The whole document, from its parts in order."""
    parts = list(streamed)
    if len(parts) < 2:
        return parts[0] if parts else document_of(origin, [])
    values: dict[str, Any] = {}
    for name in _names(part.values for part in parts):
        columns = [
            part.values[name] if name in part.values else stored(name, part.column(name))
            for part in parts
        ]
        is_array = isinstance(columns[0], np.ndarray)
        values[name] = np.concatenate(columns) if is_array else list(chain.from_iterable(columns))
    names = ("sentence_starts", "starts", "ends", "scores", "is_metaphor", "is_word")
    arrays: dict[str, Any] = {k: np.concatenate([getattr(p, k) for p in parts]) for k in names}
    return MarkedDocument(
        **origin.origin(),
        text="".join(part.text for part in parts),
        start=parts[0].start,
        **arrays,
        values=values,
        spans=_shifted_spans([part.spans for part in parts], [len(part.starts) for part in parts]),
    )


def stored(name: str, values: Iterable[Any]) -> Any:
    """A column in its compact form: profiles in one array, and equal names as one object."""
    if column_named(name).type != "profile":
        return [sys.intern(value) if type(value) is str else value for value in values]
    rows = [[value[key] for key in DIMENSIONS] if value else _NO_PROFILE for value in values]
    return np.array(rows, np.float32).reshape(-1, len(DIMENSIONS))


def _names(mappings: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(mappings)))


def _pairs(pairs: Iterable[Sequence[int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(pairs), int).reshape(-1, 2)


def _shifted_spans(layers: list[Mapping[str, Any]], sizes: list[int]) -> dict[str, np.ndarray]:
    """Join the spans of consecutive stretches of tokens, each of which counts from 0."""
    firsts = list(accumulate(sizes, initial=0))
    return {
        name: _pairs(
            (first + start, first + end)
            for own, first in zip(layers, firsts, strict=False)
            for start, end in own.get(name, ())
        )
        for name in _names(layers)
    }

"""Turns one value of every word into an array of whole numbers, and packs such arrays."""

import base64
import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from metaphor_allennlp.core.marks.columns import DIMENSIONS, Column
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.text.normalising import lookup_key

_MOST_PROFILED = 250_000  # In a page of more words, only the marked ones have profiles.


class Encoded(NamedTuple):
    """A number for each word, and what else the script needs to read those."""

    data: np.ndarray
    about: dict[str, Any]


def word_rows(text: MarkedDocument) -> np.ndarray:
    return np.flatnonzero(text.is_word)


def concatenated(arrays: Iterable[Any], kind: Any = int) -> np.ndarray:
    return np.concatenate([np.empty(0, kind), *arrays]).astype(kind)


def narrowest(values: np.ndarray) -> np.ndarray:
    """Store whole numbers in the smallest type whose least value is free to stand for NaN."""
    largest = np.nanmax(np.abs(values), initial=0)
    kind = next(each for each in ("i1", "<i2", "<i4") if largest <= np.iinfo(each).max)
    return np.nan_to_num(values, nan=np.iinfo(kind).min).astype(kind)


def packed(array: np.ndarray) -> list[Any]:
    """The width in bytes, and the content: every first byte, then every second, and so on."""
    planes = array.view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
    return [array.itemsize, base64.b64encode(zlib.compress(planes)).decode()]


def names(values: Iterable[Any]) -> Encoded:
    """Number each different value, in the order in which they come."""
    codes: dict[Any, int] = {None: -1, "": -1}
    data = np.array([codes.setdefault(value, len(codes) - 2) for value in values], float)
    data[data < 0] = np.nan
    return Encoded(narrowest(data), {"values": [str(name) for name in codes][2:]})


def rounded(values: Iterable[float | None], digits: int) -> np.ndarray:
    """Count in units of the last digit, after rounding exactly as the tables do."""
    kept = np.array([value and round(value, digits) for value in values], float)
    return np.rint(kept * 10**digits)


def forms(texts: Sequence[MarkedDocument]) -> list[str]:
    """Each word in lower case, as a search looks it up."""
    typed = list(chain.from_iterable(text.words(word_rows(text)) for text in texts))
    keys = {word: lookup_key(word) for word in set(typed)}
    return [keys[word] for word in typed]


def encoded(column: Column, texts: Sequence[MarkedDocument], plain: list[str]) -> Encoded:
    """Encode a declared column. A word with no lemma gets its `plain` form."""
    if column.type == "word":
        offsets = concatenated((_offsets(text, column.name) for text in texts), float)
        return Encoded(narrowest(offsets), {"type": "word"})
    if column.type == "profile":
        return _profiles(column.name, texts)
    values = list(chain.from_iterable(text.column(column.name, word_rows(text)) for text in texts))
    if column.name == "lemma":
        values = [lemma or form for lemma, form in zip(values, plain, strict=True)]
    kind = _type_of(values) if column.type == "any" else column.type
    if kind == "text":
        found = names(values if column.type == "text" else map(_as_text, values))
        return Encoded(found.data, {"type": kind, **found.about})
    digits = column.digits if kind == "number" else 0
    return Encoded(narrowest(rounded(values, digits)), {"type": kind, "digits": digits})


def _type_of(values: list[Any]) -> str:
    """The type of a column with no declaration. Numbers too large to store are shown as text."""
    given = [value for value in values if value is not None]
    if all(isinstance(value, bool) for value in given):
        return "flag"
    is_number = all(isinstance(value, int | float) and abs(value) < 1e6 for value in given)
    return "number" if is_number else "text"


def _as_text(value: Any) -> str | None:
    return None if value is None else str(value)


def _offsets(text: MarkedDocument, name: str) -> np.ndarray:
    """How many words further on is the word that each one points at."""
    rows = word_rows(text)
    targets = text.rows_pointed_at(name, rows)
    is_given = (targets >= 0) & text.is_word[targets]
    return np.where(is_given, rows.searchsorted(targets) - np.arange(len(rows)), np.nan)


def _profiles(name: str, texts: Sequence[MarkedDocument]) -> Encoded:
    """Flag the words that have a profile, and keep their values, in tenths, beside the flags."""
    is_small = sum(text.is_word.sum() for text in texts) <= _MOST_PROFILED
    flags, rows = [], []
    for text in texts:
        values = text.values.get(name)
        if not isinstance(values, np.ndarray):
            values = np.full((len(text.starts), len(DIMENSIONS)), np.nan)
        kept = text.is_word & ~np.isnan(values[:, 0]) & (text.is_metaphor | is_small)
        flags.append(np.where(kept, 1, np.nan)[text.is_word])
        rows.append(np.rint(10 * values[kept]).ravel())
    about = {"type": "profile", "packedRows": packed(narrowest(concatenated(rows)))}
    return Encoded(narrowest(concatenated(flags, float)), about)

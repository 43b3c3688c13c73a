"""Turns one value of every word into an array of whole numbers, and packs such arrays."""

import base64
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from metaphor_allennlp.core.marks.coding import Dictionary
from metaphor_allennlp.core.marks.columns import Column
from metaphor_allennlp.core.marks.text_table import VALUES
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.study.words import Words

_WORDS_AT_ONCE = 100_000
_MOST_PACKED_TIGHTLY = 500_000  # A longer array gets the fastest compression.
_MOST_PROFILED = 250_000  # In a page of more words, only the marked ones have profiles.


class Encoded(NamedTuple):
    """A number for each word, and what else the script needs to read those."""

    data: np.ndarray
    about: dict[str, Any]


def narrowest(values: np.ndarray) -> np.ndarray:
    """Store whole numbers in the smallest type whose least value is free to stand for NaN."""
    largest = np.nanmax(np.abs(values), initial=0)
    kind = next(each for each in ("i1", "<i2", "<i4") if largest <= np.iinfo(each).max)
    return np.nan_to_num(values, nan=np.iinfo(kind).min).astype(kind)


def packed(array: np.ndarray) -> list[Any]:
    """The width in bytes, and the content: every first byte, then every second, and so on."""
    planes = array.view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
    level = 6 if len(array) <= _MOST_PACKED_TIGHTLY else 1
    return [array.itemsize, base64.b64encode(zlib.compress(planes, level)).decode()]


def names(values: Iterable[Any], codes: np.ndarray) -> Encoded:
    """Number the distinct `values`, and turn the `codes`, which index them, into those numbers."""
    places: dict[Any, int] = {None: -1, "": -1}
    data = np.array([places.setdefault(value, len(places) - 2) for value in values], float)
    data[data < 0] = np.nan
    return Encoded(narrowest(data)[codes], {"values": [str(name) for name in places][2:]})


def rounded(values: np.ndarray | list[float | None], digits: int) -> np.ndarray:
    """Count in units of the last digit, after rounding exactly as the tables do."""
    kept = np.array(values, float)
    halves = np.flatnonzero(abs(kept * 10**digits % 1 - 0.5) < 1e-6)  # Here the product may err.
    kept[halves] = [round(value, digits) for value in kept[halves].tolist()]
    return np.rint(kept * 10**digits)


def forms(words: Words) -> Encoded:
    """Each word in lower case, as a search looks it up."""
    typed = Dictionary()
    stretches = np.array_split(words.tokens, 1 + len(words.tokens) // _WORDS_AT_ONCE)
    codes = np.concatenate([typed.codes(words.texts.words(tokens)) for tokens in stretches])
    return names(map(lookup_key, typed), codes)


def encoded(column: Column, layers: Sequence[Words]) -> Encoded:
    """Encode a declared column, for one version of the words after another."""
    if column.type == "word":
        offsets = np.concatenate([_offsets(words, column.name) for words in layers])
        return Encoded(narrowest(offsets), {"type": "word"})
    if column.type == "profile":
        return _profiles(column.name, layers[0])
    values: list[Any] = []
    parts = []
    for own, codes in (words.coded(column.name) for words in layers):
        parts.append(codes.astype(np.int32) + len(values))
        values += own
    codes, kind = np.concatenate(parts), _type_of(values) if column.type == "any" else column.type
    if kind == "text":
        found = names(values if column.type == "text" else map(_as_text, values), codes)
        return Encoded(found.data, {"type": kind, **found.about})
    digits = column.digits if kind == "number" else 0
    return Encoded(narrowest(rounded(values, digits))[codes], {"type": kind, "digits": digits})


def _type_of(values: list[Any]) -> str:
    """The type of a column with no declaration. Numbers too large to store are shown as text."""
    given = [value for value in values if value is not None]
    if all(isinstance(value, bool) for value in given):
        return "flag"
    is_number = all(isinstance(value, int | float) and abs(value) < 1e6 for value in given)
    return "number" if is_number else "text"


def _as_text(value: Any) -> str | None:
    return None if value is None else str(value)


def _offsets(words: Words, name: str) -> np.ndarray:
    """How many words further on is the word that each one points at."""
    offsets = np.full(len(words.tokens), np.nan, np.float32)
    own = np.flatnonzero(words.among_words(words.texts.coded(name)[1]))
    targets = words.texts.pointed_at(name, words.tokens[own])
    is_word = words.texts.columns["is_word"][targets]
    offsets[own[is_word]] = (words.words_from(targets) - own)[is_word]
    return offsets


def _profiles(name: str, words: Words) -> Encoded:
    """Flag the words that have a profile, and keep their values, in tenths, beside the flags."""
    values = words.column(VALUES + name)
    kept = ~np.isnan(values[:, 0]) & (words.marked | (len(values) <= _MOST_PROFILED))
    about = {"type": "profile", "packedRows": packed(narrowest(np.rint(10 * values[kept]).ravel()))}
    return Encoded(narrowest(np.where(kept, 1, np.nan)), about)

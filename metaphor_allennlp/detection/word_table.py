"""A marked document as columns, which hold a million words in little memory."""

import hashlib
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from metaphor_allennlp.lexicons.norms import DIMENSIONS
from metaphor_allennlp.marks.document import DocumentStream, MarkedDocument
from metaphor_allennlp.marks.views import MarkedSentence, MarkedWord
from metaphor_allennlp.text.normalising import is_word, lookup_key
from metaphor_allennlp.text.sentences import LONGEST_WORD

CONTENT_TAGS = ("ADJ", "ADV", "NOUN", "VERB")
_SIDES = ("basic", "contextual")


@dataclass(frozen=True, eq=False)
class WordTable:
    """Each column has an entry for each word, and none for punctuation.

    A word that an option such as `--pos` left unjudged scores NaN. `values` has the model's names
    and numbers. `senses` is (words, 22): the basic and then the contextual values, in tenths.
    """

    name: str
    metadata: Mapping[str, Any]
    language: str
    scheme: str | None
    model: Mapping[str, str] | None
    threshold: float
    text: str
    sentence_starts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    scores: np.ndarray
    marked: np.ndarray
    values: dict[str, list[Any]]
    senses: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def checksum(self) -> str:
        """Of the words and their places, which are the same in a text and in its saved marks."""
        return text_checksum("\0".join(self.words()) + str(self.starts.tolist()))

    def words(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    def column(self, name: str) -> list[Any]:
        """Where a word has no lemma, its spelling stands in. Other missing values are None."""
        found = self.values.get(name) or [None] * len(self)
        if name == "lemma" and None in found:
            return [lemma or lookup_key(w) for lemma, w in zip(found, self.words(), strict=True)]
        return found


def text_checksum(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def table_of(document: MarkedDocument | DocumentStream, threshold: float) -> WordTable:
    texts, sentence_starts, places, marked, senses = [], [], [], [], bytearray()
    scores: list[float | None] = []
    values: dict[str, list[Any]] = {}
    length = 0
    for sentence in document.sentences:
        shift = length - sentence.start
        sentence_starts.append(length)
        texts.append(sentence.text)
        length += len(sentence.text)
        words = [word for word in sentence.records if _counts(word, sentence)]
        for name in dict.fromkeys(name for word in words for name in word.values):
            if name not in values and name not in _SIDES:
                values[name] = [None] * len(scores)
        for name, column in values.items():
            column.extend(shared(word.values.get(name) for word in words))
        if all(word.values.get(side) for word in words for side in _SIDES):
            found = [word.values[side][d] for word in words for side in _SIDES for d in DIMENSIONS]
            senses += np.rint(10 * np.array(found)).clip(-127, 127).astype(np.int8).tobytes()
        places += [place + shift for word in words for place in (word.start, word.end)]
        scores += [word.score for word in words]
        marked += [word.is_metaphor for word in words]
    strengths = np.frombuffer(senses, np.int8).reshape(-1, len(_SIDES) * len(DIMENSIONS))
    return WordTable(
        document.name,
        document.metadata,
        document.language,
        document.scheme,
        document.model,
        threshold,
        "".join(texts),
        np.array(sentence_starts, int),
        np.array(places[::2], int),
        np.array(places[1::2], int),
        np.array(scores, float),
        np.array(marked, bool),
        {name: column for name, column in values.items() if column.count(None) < len(column)},
        strengths if scores and len(strengths) == len(scores) else None,
    )


def _counts(word: MarkedWord, sentence: MarkedSentence) -> bool:
    """A footnote mark has no letter, and follows what it annotates with no space."""
    if word.score is not None or not is_word(word.text) or len(word.text) > LONGEST_WORD:
        return word.score is not None
    before = sentence.text[: word.start - sentence.start][-1:]
    is_number = word.text[0].isdecimal() and not (before and before in '.,;:!?)"”’')
    return is_number or any(map(str.isalpha, word.text))


def shared(values: Iterable[Any]) -> list[Any]:
    """Equal names become one object."""
    return [sys.intern(value) if type(value) is str else value for value in values]


def coded(values: Iterable[Any]) -> tuple[list[Any], np.ndarray]:
    """The distinct values, in the order in which they come, and each value's place among them."""
    places: dict[Any, int] = {}
    codes = np.fromiter((places.setdefault(value, len(places)) for value in values), np.int64)
    return list(places), codes

"""A sentence and a word of a marked document, as views of its table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np

from metaphor_allennlp.core.marks.token_table import TokenTable

Profiles = list[dict[str, float]]

_COMPARED = ("start", "text", "words", "offsets", "scores", "tags", "basic", "contextual")


@dataclass(frozen=True, slots=True)
class MarkedWord:
    """One token. `start` and `end` count characters of the whole document.

    `score` is None if the word was not judged. `values` holds what else is known of it, such as
    its `lemma`, with None where there is nothing to say.
    """

    text: str
    start: int
    end: int
    score: float | None
    is_metaphor: bool
    values: Mapping[str, Any]


class MarkedSentence:
    """One sentence. `words`, `offsets`, `scores`, `tags` and `records` are parallel lists."""

    def __init__(self, document: TokenTable, number: int) -> None:
        self._document, self._number = document, number
        self._rows = slice(*document.sentence_rows[number : number + 2].tolist())

    def __repr__(self) -> str:
        return f"MarkedSentence({self.text!r}, metaphors={self.metaphors})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MarkedSentence):
            return NotImplemented
        return all(getattr(self, name) == getattr(other, name) for name in _COMPARED)

    @property
    def start(self) -> int:
        return int(self._document.sentence_starts[self._number])

    @cached_property
    def text(self) -> str:
        """The sentence, and the white space after it."""
        return self._document.sentence_text(self._number)

    @cached_property
    def words(self) -> list[str]:
        return self._document.words(self._rows)

    @cached_property
    def offsets(self) -> list[tuple[int, int]]:
        starts, ends = self._document.starts[self._rows], self._document.ends[self._rows]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    @cached_property
    def scores(self) -> list[float]:
        """Each word's score, which is 0 if the word was not judged."""
        return [0.0 if isnan(s) else s for s in self._document.scores[self._rows].tolist()]

    @cached_property
    def tags(self) -> list[int]:
        return self._document.is_metaphor[self._rows].astype(np.int8).tolist()

    @property
    def metaphors(self) -> list[str]:
        return [word for word, tag in zip(self.words, self.tags, strict=True) if tag]

    @cached_property
    def basic(self) -> Profiles | None:
        """The 11 sensorimotor values of each word alone, if the model gives them."""
        return self._profiles("basic")

    @cached_property
    def contextual(self) -> Profiles | None:
        """The same values, for each word in this sentence."""
        return self._profiles("contextual")

    @cached_property
    def records(self) -> list[MarkedWord]:
        document = self._document
        names = [*document.values, *document.spans]
        columns = {name: document.column(name, self._rows) for name in names}
        scores = document.scores[self._rows].tolist()
        return [
            MarkedWord(
                word,
                *self.offsets[index],
                None if isnan(scores[index]) else scores[index],
                bool(self.tags[index]),
                {name: column[index] for name, column in columns.items()},
            )
            for index, word in enumerate(self.words)
        ]

    def _profiles(self, name: str) -> Profiles | None:
        return [each for each in self._document.column(name, self._rows) if each] or None

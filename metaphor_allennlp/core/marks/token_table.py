"""The arrays behind a marked document, and the ways to read a column from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np

from metaphor_allennlp.core.marks.columns import DIMENSIONS, column_named

ALL = slice(None)


@dataclass(frozen=True, kw_only=True, eq=False)
class Origin:
    """Which document this is, and what it was marked with.

    `language` is an ISO 639-1 code, and `knows_language` is false if the model does not know it.
    `model` has a `name` and a `checksum`. `selection` has the options that left words unjudged,
    `pos` and `min_novelty`. A file from an earlier release may not say what it was marked with.
    """

    name: str
    metadata: Mapping[str, Any]
    language: str = "en"
    scheme: str | None = None
    model: Mapping[str, str] | None = None
    threshold: float = 0.5
    selection: Mapping[str, Any] = field(default_factory=dict)
    knows_language: bool = True

    def origin(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(Origin)}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TokenTable(Origin):
    """A text, and a table with a row for each of its tokens, held by column.

    `starts`, `ends` and `sentence_starts` count characters of the whole document, in which `text`
    begins at `start`. A token that was not judged scores NaN. `is_word` is false for punctuation,
    footnote marks, links and the like. `values` has a list for each column, or a (tokens, 11) array
    for a profile. A layer of `spans` is an (n, 2) array, each row of which has the first token of a
    span and the one after its last.
    """

    text: str
    start: int
    sentence_starts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    scores: np.ndarray
    is_metaphor: np.ndarray
    is_word: np.ndarray
    values: Mapping[str, Any]
    spans: Mapping[str, np.ndarray]

    def sentence_text(self, number: int) -> str:
        following = self.sentence_starts[number + 1 : number + 2].tolist()
        end = following[0] - self.start if following else None
        return self.text[self.sentence_starts[number] - self.start : end]

    @cached_property
    def sentence_rows(self) -> np.ndarray:
        """The first row of each sentence, and then the number of rows."""
        return np.append(self.starts.searchsorted(self.sentence_starts), len(self.starts))

    @cached_property
    def sentence_of_row(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.sentence_starts)), np.diff(self.sentence_rows))

    def words(self, rows: np.ndarray | slice = ALL) -> list[str]:
        """The tokens, as they were typed."""
        starts, ends = ((each[rows] - self.start).tolist() for each in (self.starts, self.ends))
        return [self.text[start:end] for start, end in zip(starts, ends, strict=True)]

    def has(self, name: str) -> bool:
        """Whether any word has that value."""
        values = self.values.get(name, [])
        if isinstance(values, np.ndarray):
            return not np.isnan(values).all()
        return values.count(None) < len(values)

    def column(self, name: str, rows: np.ndarray | slice = ALL) -> list[Any]:
        """One value of each token, or None where it has none.

        For a column of words, and for a layer of spans, that value is the text.
        """
        if name in self.spans:
            return self._span_texts(name, rows)
        if (values := self.values.get(name)) is None:
            return [None] * len(self.starts[rows])
        if isinstance(values, np.ndarray):
            return [_profile(numbers) for numbers in values[rows].tolist()]
        if column_named(name).type == "word":
            found = self.rows_pointed_at(name, rows)
            return [
                w if row >= 0 else None for w, row in zip(self.words(found), found, strict=True)
            ]
        return values[rows] if isinstance(rows, slice) else [values[row] for row in rows.tolist()]

    def rows_pointed_at(self, name: str, rows: np.ndarray | slice = ALL) -> np.ndarray:
        """For a column of words, such as `topic`: the row of each token's word, or -1."""
        firsts = self.sentence_rows[self.sentence_of_row[rows]]
        if (values := self.values.get(name)) is None:
            return np.full(len(firsts), -1)
        own = values[rows] if isinstance(rows, slice) else [values[row] for row in rows.tolist()]
        indices = np.array([-1 if index is None else index for index in own], int)
        return np.where(indices < 0, -1, firsts + indices)

    def span_of_row(self, name: str, rows: np.ndarray | slice = ALL) -> np.ndarray:
        """The number of the span that holds each token, or -1. A layer's spans do not overlap."""
        numbers = np.arange(*rows.indices(len(self.starts))) if isinstance(rows, slice) else rows
        if not len(spans := self.spans.get(name, ())):
            return np.full(len(numbers), -1)
        firsts, ends = np.transpose(spans)
        nearest = firsts.searchsorted(numbers, "right") - 1
        return np.where(numbers < ends[nearest], nearest, -1)

    def _span_texts(self, name: str, rows: np.ndarray | slice) -> list[str | None]:
        def text_of(span: int) -> str:
            first, end = self.spans[name][span]
            own = self.text[self.starts[first] - self.start : self.ends[end - 1] - self.start]
            return " ".join(own.split())

        return [None if n < 0 else text_of(n) for n in self.span_of_row(name, rows).tolist()]


def _profile(numbers: list[float]) -> dict[str, float] | None:
    return None if np.isnan(numbers[0]) else dict(zip(DIMENSIONS, numbers, strict=True))

"""A marked document: the table of its tokens, which can also be read by sentence or by row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from metaphor_allennlp.core.marks.token_table import Origin, TokenTable
from metaphor_allennlp.core.marks.views import MarkedSentence
from metaphor_allennlp.core.marks.word_table import word_table


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MarkedDocument(TokenTable):
    """A text and its marks. While a long text is streamed, each part of it is one of these."""

    def __repr__(self) -> str:
        counts = f"{self.is_word.sum():,} words, {self.is_metaphor.sum():,} metaphors"
        return f"MarkedDocument({self.name!r}, {counts})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MarkedDocument):
            return NotImplemented
        return (self.origin(), self.sentences) == (other.origin(), other.sentences)

    @property
    def sentences(self) -> list[MarkedSentence]:
        """The sentences that have words."""
        return [sentence for sentence in self.all_sentences() if sentence.words]

    def all_sentences(self) -> Iterator[MarkedSentence]:
        """Their texts make up the document's, so some may be white space alone."""
        return (MarkedSentence(self, number) for number in range(len(self.sentence_starts)))

    def rows(self) -> Iterator[dict[str, Any]]:
        """One flat row for each word and punctuation mark.

        A profile gets a column for each of its parts, such as `basic_visual`. A key of the metadata
        that is the name of a column gets `document_` before it.
        """
        table = word_table(self, np.arange(len(self.starts)), [*self.values, *self.spans])
        for cells in zip(*table.values(), strict=True):
            row = dict(flat(dict(zip(table, cells, strict=True))))
            yield row | {"document_" * (k in row) + str(k): v for k, v in self.metadata.items()}

    def to_pandas(self) -> Any:
        """The rows as a DataFrame. It needs pandas, which this package does not install."""
        import pandas

        return pandas.DataFrame(self.rows())


@dataclass(frozen=True, kw_only=True, eq=False)
class DocumentStream(Origin):
    """A document that is marked while it is read. Its `parts` or `sentences` can be read once."""

    parts: Iterator[MarkedDocument]

    @cached_property
    def sentences(self) -> Iterator[MarkedSentence]:
        return (sentence for part in self.parts for sentence in part.all_sentences())


def flat(values: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Give each part of a nested value a name of its own, such as `basic_visual`."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}_{part}", each) for part, each in value.items())
        else:
            yield name, value

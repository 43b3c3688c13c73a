"""Many marked texts in one table, which takes about 30 bytes a token."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from metaphor_allennlp.core.marks.coding import Coded, edges_of
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.marks.token_table import Origin

VALUES, SPANS = "values/", "spans/"  # These begin the keys of such columns.

_TOKENS_IN_A_RUN = 50_000
_TEXTS_REMEMBERED = 64


@dataclass(frozen=True, kw_only=True, eq=False)
class Kind(Origin):
    """What texts that were marked alike share: an origin, and the names of their columns.

    Equal kinds are one object, which `kind_from` makes again from its `as_json`.
    """

    values: list[str]
    spans: list[str]
    as_json: str


@cache
def kind_from(as_json: str) -> Kind:
    return Kind(name="", metadata={}, as_json=as_json, **json.loads(as_json))


def kind_of(document: MarkedDocument) -> Kind:
    origin = {k: v for k, v in document.origin().items() if k not in ("name", "metadata")}
    columns = {"values": list(document.values), "spans": list(document.spans)}
    return kind_from(json.dumps(origin | columns))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TextTable:
    """The tokens of all the texts in one run of `columns`. An index gives a text as a document.

    The lists have an entry for each text, and `checksums` are of its words and their places.
    Offsets count within a text. A column that is among the `dictionaries` holds places in that
    list, whose first entry is None. A layer of spans has each span's length at its first token.
    """

    names: list[str]
    metadata: list[Mapping[str, Any]]
    kinds: list[Kind]
    strings: list[str]
    checksums: list[str]
    sentence_counts: np.ndarray
    sentence_starts: np.ndarray
    sentence_sizes: np.ndarray
    columns: dict[str, np.ndarray]
    dictionaries: dict[str, list[Any]]
    _recent: dict[int, MarkedDocument] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[MarkedDocument]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, text: int) -> MarkedDocument:
        if text not in self._recent:
            if len(self._recent) >= _TEXTS_REMEMBERED:
                self._recent.clear()
            self._recent[text] = self.joined(range(len(self))[text : text + 1])
        return self._recent[text]

    @cached_property
    def sentence_edges(self) -> np.ndarray:
        """Each text's first sentence, and then the number of sentences."""
        return edges_of(self.sentence_counts)

    @cached_property
    def sentence_tokens(self) -> np.ndarray:
        """Each sentence's first token, and then the number of tokens."""
        return edges_of(self.sentence_sizes)

    @cached_property
    def token_edges(self) -> np.ndarray:
        """Each text's first token, and then the number of tokens."""
        return self.sentence_tokens[self.sentence_edges]

    @cached_property
    def distinct_kinds(self) -> list[Kind]:
        return list(dict.fromkeys(self.kinds))

    @cached_property
    def value_names(self) -> list[str]:
        return list(dict.fromkeys(name for kind in self.distinct_kinds for name in kind.values))

    @cached_property
    def metadata_keys(self) -> list[str]:
        return list(dict.fromkeys(key for own in self.metadata for key in own))

    @cached_property
    def _objects(self) -> dict[str, np.ndarray]:
        return {key: np.fromiter(each, object) for key, each in self.dictionaries.items()}

    def coded(self, name: str) -> Coded:
        """Give a column of values, for every token. Some of the values may be no token's."""
        if (key := VALUES + name) in self.dictionaries:
            return self.dictionaries[key], self.columns[key]
        return [None], np.zeros(self.token_edges[-1], np.uint8)

    def where(self, name: str, test: Callable[[Any], Any] = bool) -> np.ndarray:
        """Flag the tokens whose value passes the test."""
        values, codes = self.coded(name)
        return np.array(list(map(test, values)), bool)[codes]

    def values_of(self, name: str) -> list[Any]:
        """List the distinct values that any token has, without None."""
        values, codes = self.coded(name)
        is_used = np.zeros(len(values), bool)
        is_used[codes] = True
        return [values[n] for n in np.flatnonzero(is_used).tolist() if n]

    def has(self, name: str) -> np.ndarray:
        """Flag the texts in which any token has that value."""
        column = self.columns.get(VALUES + name, np.empty(0))
        return self.any_in(column if column.ndim == 1 else ~np.isnan(column[:, 0]))

    def any_in(self, flags: np.ndarray) -> np.ndarray:
        """Flag the texts in which any token's flag is set."""
        found = np.diff(self.token_edges) > 0
        if not len(flags):
            return np.zeros_like(found)
        found[found] = np.maximum.reduceat(flags, self.token_edges[:-1][found]) > 0
        return found

    def languages_with(self, name: str) -> set[str]:
        return {self.kinds[text].language for text in np.flatnonzero(self.has(name)).tolist()}

    def text_of(self, tokens: np.ndarray) -> np.ndarray:
        return self.token_edges.searchsorted(tokens, "right") - 1

    def words(self, tokens: np.ndarray) -> list[str]:
        """Give some tokens as they were typed."""
        starts, ends = (self.columns[side][tokens].tolist() for side in ("starts", "ends"))
        strings = map(self.strings.__getitem__, self.text_of(tokens).tolist())
        return [text[start:end] for text, start, end in zip(strings, starts, ends, strict=True)]

    def pointed_at(self, name: str, tokens: np.ndarray) -> np.ndarray:
        """For a column of words, such as `topic`: the token at which each one points, or -1."""
        values, codes = self.coded(name)
        indices = np.array([-1 if index is None else index for index in values])[codes[tokens]]
        firsts = self.sentence_tokens[self.sentence_tokens.searchsorted(tokens, "right") - 1]
        return np.where(indices < 0, -1, firsts + indices)

    def span_starts(self, name: str, tokens: np.ndarray) -> np.ndarray:
        """Give the first token of the span that holds each token, or -1."""
        lengths = self.columns.get(SPANS + name, np.empty(0))
        if not len(firsts := np.flatnonzero(lengths)):
            return np.full(len(tokens), -1)
        nearest = firsts[np.maximum(firsts.searchsorted(tokens, "right") - 1, 0)]
        return np.where((nearest <= tokens) & (tokens < nearest + lengths[nearest]), nearest, -1)

    def runs(self, texts: Iterable[int] | None = None) -> Iterator[range]:
        """Divide the texts, or some that are in order, into runs of neighbours of one kind."""
        edges, first, end = self.token_edges.tolist(), 0, 0
        for text in range(len(self)) if texts is None else texts:
            is_full = edges[text + 1] - edges[first] > _TOKENS_IN_A_RUN
            if is_full or text != end or self.kinds[text] is not self.kinds[first]:
                if first < end:
                    yield range(first, end)
                first = text
            end = text + 1
        if first < end:
            yield range(first, end)

    def tokens_of(self, run: range) -> slice:
        return slice(self.token_edges[run.start], self.token_edges[run.stop])

    def joined(self, run: range) -> MarkedDocument:
        """Give a run of texts as one document, which has the name of the first.

        Code that takes one document can then work on thousands of short texts in one call.
        """
        texts, kind, tokens = slice(run.start, run.stop), self.kinds[run.start], self.tokens_of(run)
        sentences = slice(self.sentence_edges[run.start], self.sentence_edges[run.stop])
        own = {key: column[tokens] for key, column in self.columns.items()}
        own["scores"] = own["scores"].astype(float)
        sentence_starts = self.sentence_starts[sentences]
        if len(run) > 1:
            lengths = list(map(len, self.strings[texts]))
            shifts = np.repeat(edges_of(lengths)[:-1], self.sentence_counts[texts])
            sentence_starts = sentence_starts + shifts
            shifts = np.repeat(shifts, self.sentence_sizes[sentences])
            own |= {side: own[side] + shifts for side in ("starts", "ends")}
        values = {n: (self._objects.get(VALUES + n), own[VALUES + n]) for n in kind.values}
        arrays: dict[str, Any] = {key: column for key, column in own.items() if "/" not in key}
        origin = kind.origin()
        origin |= {"name": self.names[run.start], "metadata": self.metadata[run.start]}
        return MarkedDocument(
            **origin,
            text="".join(self.strings[texts]),
            start=0,
            sentence_starts=sentence_starts,
            **arrays,
            values=_DecodedWhenRead(values),
            spans={name: _spans(own[SPANS + name]) for name in kind.spans},
        )


def _spans(lengths: np.ndarray) -> np.ndarray:
    firsts = np.flatnonzero(lengths)
    return np.column_stack([firsts, firsts + lengths[firsts]])


class _DecodedWhenRead(Mapping[str, Any]):
    def __init__(self, coded: dict[str, tuple[np.ndarray | None, np.ndarray]]) -> None:
        self._coded = coded
        self._decoded: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._decoded:
            values, column = self._coded[name]
            self._decoded[name] = column if values is None else values[column].tolist()
        return self._decoded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._coded)

    def __len__(self) -> int:
        return len(self._coded)

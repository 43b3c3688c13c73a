"""Makes a table of texts: from documents, from parts of other tables, or by changing some marks."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from metaphor_allennlp.core.marks.coding import Dictionary, edges_of
from metaphor_allennlp.core.marks.columns import column_named
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.marks.text_table import SPANS, VALUES, TextTable, kind_of

Part = tuple[TextTable, range]  # Some neighbouring texts of a table.

_ARRAYS: dict[str, Any] = {"starts": np.int32, "ends": np.int32, "scores": np.float32}
_ARRAYS |= {"is_metaphor": bool, "is_word": bool}
_LISTS = ("names", "metadata", "kinds", "strings", "checksums")


class _Dictionaries(dict[str, Dictionary]):
    """A dictionary for each column of values, which starts as that of `table`."""

    def __init__(self, table: TextTable | None = None) -> None:
        for key, values in table.dictionaries.items() if table else ():
            self[key].codes(values)

    def __missing__(self, key: str) -> Dictionary:
        self[key] = Dictionary([None], column_named(key.removeprefix(VALUES)).type == "any")
        return self[key]

    def listed(self) -> dict[str, list[Any]]:
        return {key: each.listed() for key, each in self.items()}


def _checksum(text: MarkedDocument) -> str:
    """Hash the words and their places, which are the same in a text and in its saved marks."""
    rows = np.flatnonzero(text.is_word)
    content = "\0".join(text.words(rows)) + str(text.starts[rows].tolist())
    return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()


def table_of(documents: Sequence[MarkedDocument]) -> TextTable:
    def chained(arrays: Iterable[np.ndarray]) -> np.ndarray:
        return np.concatenate([np.empty(0, np.int32), *arrays], dtype=np.int32)

    dictionaries = _Dictionaries()
    edges = edges_of([len(each.starts) for each in documents])
    columns = {key: np.zeros(edges[-1], kind) for key, kind in _ARRAYS.items()}
    for document, first, end in zip(documents, edges.tolist(), edges[1:].tolist(), strict=False):
        for key, own in _columns_of(document, dictionaries):
            _fitted(columns, key, own, edges[-1])[first:end] = own
    return TextTable(
        names=[each.name for each in documents],
        metadata=[each.metadata for each in documents],
        kinds=list(map(kind_of, documents)),
        strings=[each.text for each in documents],
        checksums=list(map(_checksum, documents)),
        sentence_counts=np.array([len(each.sentence_starts) for each in documents], np.int32),
        sentence_starts=chained(each.sentence_starts for each in documents),
        sentence_sizes=chained(np.diff(each.sentence_rows) for each in documents),
        columns=columns,
        dictionaries=dictionaries.listed(),
    )


def _columns_of(
    document: MarkedDocument, dictionaries: _Dictionaries
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield a document's columns by key. Scores are float32 only if that loses no digit."""
    for key, kind in _ARRAYS.items():
        own = getattr(document, key)
        is_exact = key != "scores" or np.array_equal(own.astype(kind), own, equal_nan=True)
        yield key, own.astype(kind if is_exact else float, copy=False)
    for name, values in document.values.items():
        key = VALUES + name
        yield key, values if isinstance(values, np.ndarray) else dictionaries[key].codes(values)
    for name, spans in document.spans.items():
        sizes = spans[:, 1] - spans[:, 0]
        lengths = np.zeros(len(document.starts), np.min_scalar_type(sizes.max(initial=0)))
        lengths[spans[:, 0]] = sizes
        yield SPANS + name, lengths


def _blank(like: np.ndarray, size: int) -> np.ndarray:
    """Make a column in which no token has a value."""
    return np.full((size, *like.shape[1:]), np.nan if like.dtype.kind == "f" else 0, like.dtype)


def _fitted(columns: dict[str, np.ndarray], key: str, part: np.ndarray, size: int) -> np.ndarray:
    """Give the column of that key, after making or widening it so that it can hold `part`."""
    if key not in columns:
        columns[key] = _blank(part, size)
    elif columns[key].itemsize < part.itemsize:
        columns[key] = columns[key].astype(part.dtype)
    return columns[key]


def parts_of(texts: Iterable[tuple[TextTable, int]]) -> list[Part]:
    """Join texts, each given by its table and its number there, where they are neighbours."""
    found: list[list[Any]] = []
    for table, number in texts:
        if found and found[-1][0] is table and found[-1][2] == number:
            found[-1][2] += 1
        else:
            found.append([table, number, number + 1])
    return [(table, range(first, end)) for table, first, end in found]


def gathered(parts: Sequence[Part]) -> TextTable:
    """Put parts of tables together. A table that is taken whole and alone is not copied."""
    if not parts:
        return table_of([])
    if len(parts) == 1 and len(parts[0][1]) == len(parts[0][0]):
        return parts[0][0]
    tables = list(dict.fromkeys(table for table, _ in parts))
    tokens = [table.tokens_of(run) for table, run in parts]
    edges = edges_of([each.stop - each.start for each in tokens]).tolist()
    dictionaries, columns = _Dictionaries(), dict[str, np.ndarray]()
    for key in dict.fromkeys(chain.from_iterable(table.columns for table in tables)):
        having = (table for table in tables if key in table.dictionaries)
        numbers = {table: dictionaries[key].codes(table.dictionaries[key]) for table in having}
        for (table, _), rows, first, end in zip(parts, tokens, edges, edges[1:], strict=False):
            if key in table.columns:
                own = table.columns[key][rows]
                own = numbers[table][own] if numbers else own
                _fitted(columns, key, own, edges[-1])[first:end] = own

    def by_text(name: str) -> list[Any]:
        return [getattr(table, name)[run.start : run.stop] for table, run in parts]

    def by_sentence(name: str) -> np.ndarray:
        ends = ((t, t.sentence_edges[run.start], t.sentence_edges[run.stop]) for t, run in parts)
        return np.concatenate([getattr(table, name)[first:end] for table, first, end in ends])

    lists: dict[str, Any] = {name: list(chain.from_iterable(by_text(name))) for name in _LISTS}
    return TextTable(
        **lists,
        sentence_counts=np.concatenate(by_text("sentence_counts")),
        sentence_starts=by_sentence("sentence_starts"),
        sentence_sizes=by_sentence("sentence_sizes"),
        columns=columns,
        dictionaries=dictionaries.listed(),
    )


def with_documents(table: TextTable, edits: Iterable[tuple[range, MarkedDocument]]) -> TextTable:
    """Give some runs of texts the marks and values of a changed copy of their `joined` document.

    The new table shares the columns that stay the same.
    """
    dictionaries, columns, kinds = _Dictionaries(table), dict(table.columns), list(table.kinds)
    for run, document in edits:
        rows, own = table.tokens_of(run), dict(_columns_of(document, dictionaries))
        for key in dict.fromkeys([*columns, *own]):
            part = own[key] if key in own else _blank(columns[key], len(document.starts))
            column = _fitted(columns, key, part, table.token_edges[-1])
            if key not in ("starts", "ends") and not np.array_equal(column[rows], part, True):
                if column is table.columns.get(key):
                    column = columns[key] = column.copy()
                column[rows] = part
        kinds[run.start : run.stop] = [kind_of(document)] * len(run)
    return replace(table, kinds=kinds, columns=columns, dictionaries=dictionaries.listed())

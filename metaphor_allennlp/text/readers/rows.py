"""A table with a text in each row."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError, error_at
from metaphor_allennlp.text import table
from metaphor_allennlp.text.decoding import MAX_MEGABYTES, ending_of, read_text
from metaphor_allennlp.text.readers import workbooks

_JSON_LINES = (".jsonl", ".ndjson")
ENDINGS = (".csv", ".tsv", *_JSON_LINES, *workbooks.ENDINGS)


Found = tuple[list[table.Row] | None, list[str]]  # With no rows come the names that there are.


def column_needed(path: Path, encoding: str | None) -> MetaphorError:
    return _with_columns(path, "is a table", _read(path, None, encoding)[1])


def texts_in(
    path: Path, column: str, encoding: str | None
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each row's line, its text and its other cells."""
    wanted = table.column_name(column)
    rows, names = _read(path, wanted, encoding)
    if rows is None:
        raise _with_columns(path, f"has no column {column!r}", names)
    for line, row in rows:
        if wanted not in row:
            raise error_at(path, line, f"the key {column!r} is missing")
        if isinstance(text := row.pop(wanted), list | dict):
            raise error_at(path, line, f"{column!r} is not a text")
        yield line, "" if text is None else str(text), {k: v for k, v in row.items() if k}


def _with_columns(path: Path, cause: str, names: list[str]) -> MetaphorError:
    listed = ", ".join(name[:30] for name in names[:40] if name) or "none"
    return MetaphorError(f"{path}: {cause}; give --text-column one of its columns: {listed}")


def _read(path: Path, wanted: str | None, encoding: str | None) -> Found:
    reader = _from_sheet if ending_of(path) in workbooks.ENDINGS else _from_text
    return reader(path, wanted, encoding)


def _from_sheet(path: Path, wanted: str | None, encoding: str | None) -> Found:
    rows = [(n, cells) for n, cells in enumerate(workbooks.sheet_rows(path), 1) if any(cells)]
    top = [list(map(table.column_name, cells)) for _, cells in rows[: table.HEADER_WITHIN]]
    for place, names in enumerate(top):
        if wanted in names:
            width = max(len(cells) for _, cells in rows)
            names += [""] * (width - len(names))
            return table.named_rows(rows[place + 1 :], names, path, rows[place][0]), names
    return None, _likely_header(top)


def _from_text(path: Path, wanted: str | None, encoding: str | None) -> Found:
    text = read_text(path, encoding)
    if ending_of(path) in _JSON_LINES:
        records = [
            (
                number,
                {table.column_name(k): v for k, v in table.json_object(line, path, number).items()},
            )
            for number, line in table.filled_lines(text)
        ]
        names = list(dict.fromkeys(name for _, record in records for name in record))
        return records if wanted in names else None, names
    usual = csv.field_size_limit(MAX_MEGABYTES * 10**6)  # A cell may hold a whole speech.
    try:
        rows = table.read_table(text, path, lambda names: wanted in names)
        top = islice(table.filled_lines(text), table.HEADER_WITHIN)
        return rows, _likely_header([names for _, line in top for _, names in table.readings(line)])
    finally:
        csv.field_size_limit(usual)


def _likely_header(readings: list[list[str]]) -> list[str]:
    """A title has one cell, and a row of data has cells that are too long for names."""
    named = [names for names in readings if all(re.fullmatch(r"[^,;\t]{0,40}", n) for n in names)]
    return next((n for n in named if sum(map(bool, n)) > 1), (named or readings or [[]])[0])

"""Reads a table that has a text in each row."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text import json_records
from metaphor_allennlp.core.text.readers import exporters, web, workbooks
from metaphor_allennlp.core.text.sheet import Sheet, column_name, open_sheet

ENDINGS = (".csv", ".tsv", *json_records.ENDINGS, *workbooks.ENDINGS)

# How Excel spells a control character. Programs that read its files carry that over into others.
_ESCAPED = re.compile(r"_x000([9AD])_")


def column_needed(path: Path, encoding: str | None) -> MetaphorError:
    return _with_columns(open_sheet(path, encoding), "is a table")


def texts_in(
    path: Path, column: str, encoding: str | None
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each row's line, its text and its other cells."""

    def is_header(names: list[str]) -> bool:
        return wanted in names

    wanted = column_name(column)
    table = open_sheet(path, encoding, is_header)
    rows = table.rows(is_header)
    if rows is None:
        raise _with_columns(table, f"has no column {column!r}")
    found = []
    for line, row in exporters.plain_rows(table, rows):
        if wanted not in row:
            raise table.error_at(line, f"the key {column!r} is missing")
        if isinstance(text := row.pop(wanted), list | dict):
            raise table.error_at(line, f"{column!r} is not a text")
        if isinstance(text, exporters.Missing):
            warn_left_out(f"{path}#{line}", f"has {text.spelling} in place of a text")
        elif not isinstance(text, workbooks.MergedCell):  # Its text is read once, in its first row.
            found.append((line, "" if text is None else str(text), row))
    texts = exporters.with_line_breaks([text for _, text, _ in found], path)
    for (line, _, row), text in zip(found, texts, strict=True):
        cells = {name: _plain(cell) for name, cell in row.items() if name}
        yield line, _prose(text, f"{path}#{line}"), cells


def _plain(cell: Any) -> Any:
    return str(cell) if isinstance(cell, str) else cell


def _prose(cell: str, source: str) -> str:
    cell = _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), cell)
    return web.without_markup(cell, source) if "&" in cell or "<" in cell else cell


def _with_columns(table: Sheet, cause: str) -> MetaphorError:
    if not (table.cells or table.text.strip()):
        return MetaphorError(f"{table.source}: the file is empty")
    listed = ", ".join(name[:30] for name in table.likely_names()[:40] if name) or "none"
    return MetaphorError(
        f"{table.source}: {cause}; give --text-column one of its columns: {listed}"
    )

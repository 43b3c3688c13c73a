"""Reads a table that the user has made or edited, in any form that a spreadsheet saves."""

from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text.readers.exporters import plain_rows
from metaphor_allennlp.core.text.sheet import IsHeader, Row, open_sheet, open_tables


def read_rows(
    path: Path, is_header: IsHeader, expected: str, is_exported: bool = False
) -> list[Row]:
    """The rows below the header. `expected` describes that header, for the error if there is none.

    Of a workbook, the first sheet with that header is read. A table that `is_exported` loses what
    its exporter added.
    """
    rows = (table := open_sheet(path, None, is_header)).rows(is_header)
    _check(rows, path, expected)
    return plain_rows(table, rows or []) if is_exported else rows or []


def read_sheets(
    path: Path, is_header: IsHeader, expected: str, encoding: str | None = None
) -> dict[str, list[Row]]:
    """As `read_rows`, for every sheet that has the header, by its name. A warning names the others.

    A file that is no workbook has one sheet, named "".
    """
    found = {table.name: table.rows(is_header) for table in open_tables(path, encoding)}
    sheets = {name: rows for name, rows in found.items() if rows is not None}
    _check(max(sheets.values(), key=len, default=None), path, expected)
    for name in found:
        if name not in sheets:
            warn_left_out(path, f"the sheet {name!r} is not read, since it lacks {expected}")
    return sheets


def _check(rows: list[Row] | None, path: Path, expected: str) -> None:
    if rows is None:
        raise MetaphorError(f"{path}: expected a header with {expected}")
    if not rows:
        raise MetaphorError(f"{path}: there are no rows below the header")

"""Reads a table that the user has made or edited, in any form that a spreadsheet saves."""

from collections.abc import Callable
from pathlib import Path

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.corpora.formats import json_rows
from metaphor_allennlp.text.decoding import ending_of, read_text
from metaphor_allennlp.text.readers import workbooks
from metaphor_allennlp.text.table import Row, column_name, read_table


def read_rows(
    path: Path, is_header: Callable[[list[str]], bool], expected: str, encoding: str | None = None
) -> list[Row]:
    is_sheet = ending_of(path) in workbooks.ENDINGS
    text = workbooks.read_text_or_sheet(path) if is_sheet else read_text(path, encoding)
    if (records := json_rows(text, path)) is None:
        rows = read_table(text, path, is_header)
    else:
        rows = [(line, {column_name(k): v for k, v in row.items()}) for line, row in records]
    if rows == []:
        raise MetaphorError(f"{path}: there are no rows below the header")
    if rows is None or not is_header([name for _, row in rows[:1] for name in row]):
        raise MetaphorError(f"{path}: expected a header with {expected}")
    return rows

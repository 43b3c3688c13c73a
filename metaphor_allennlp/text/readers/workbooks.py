"""The cells of an Excel file."""

import csv
import datetime
import io
import warnings
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError, warn
from metaphor_allennlp.text.decoding import ending_of, open_bytes, read_text
from metaphor_allennlp.text.readers import limits

ENDINGS = (".xlsx", ".xlsm")


def sheet_rows(path: Path) -> list[list[str]]:
    """Of the first sheet that has any. A formula stands for the value that was saved with it."""
    import openpyxl

    with open_bytes(path) as stream:
        content = limits.office_file(stream, path, "an Excel file")
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Of lost styles.
            book = openpyxl.load_workbook(content, read_only=True, data_only=True)
            sheets = {sheet.title: _rows(sheet, path) for sheet in book.worksheets}
    except MetaphorError:
        raise
    except Exception as error:  # The library has no class of its own for a bad file.
        raise MetaphorError(f"{path}: is damaged, or is not an Excel file ({error})") from error
    first, *others = [name for name, rows in sheets.items() if any(map(any, rows))] or [""]
    if others:
        warn(f"{path}: only the sheet {first!r} is read, and not {', '.join(map(repr, others))}")
    return sheets.get(first, [])


def _rows(sheet: Any, path: Path) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs save a wrong size, and the rest would be lost.
    rows, cells = [], 0
    for row in sheet.iter_rows(values_only=True):
        if (cells := cells + 1 + len(row)) > limits.CELLS:
            raise MetaphorError(f"{path}: a sheet spans over {limits.CELLS:,} cells, the limit")
        rows.append(list(map(_text, row)))
    return rows


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value)


def read_text_or_sheet(path: Path) -> str:
    """An Excel file comes as CSV, with one line for each of its rows."""
    if ending_of(path) not in ENDINGS:
        return read_text(path)
    text = io.StringIO()
    rows = ([" ".join(cell.splitlines()) for cell in row] for row in sheet_rows(path))
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()

"""Delimited text and JSON lines, as scripts and spreadsheets save them, to rows of named cells."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from metaphor_allennlp.common.errors import error_at

Row = tuple[int, dict[str, Any]]  # The line on which it starts, and its cells by column name.

HEADER_WITHIN = 30  # Lines of titles and notes may come first.


def read_table(
    text: str, source: object, is_header: Callable[[list[str]], bool]
) -> list[Row] | None:
    """The rows below the first line that `is_header` accepts, or None if there is no such line."""
    lines = text.split("\n")
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(",;\t "))
    for number, line in islice(filled, HEADER_WITHIN):
        for delimiter, names in readings(line):
            if is_header(names):
                cells = _split("\n".join(lines[number:]), delimiter, source, number)
                return named_rows(cells, names, source, number)
    return None


def readings(line: str) -> Iterator[tuple[str, list[str]]]:
    for delimiter in "\t,;":
        with suppress(csv.Error):
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            yield delimiter, list(map(column_name, names))
    # MelBERT's VUA-20 test file has spaces in its header and tabs in its rows.
    if "  " in line:
        yield "\t", list(map(column_name, line.split()))


def column_name(cell: str) -> str:
    return re.sub(r"[ -]", "_", cell.strip().strip('"').strip().lower())


def _split(body: str, delimiter: str, source: object, above: int) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, strict=True)
    rows: list[tuple[int, list[str]]] = []
    start = above + 1
    try:
        for cells in reader:
            rows.append((start, cells))
            start = above + reader.line_num + 1
    except csv.Error as error:
        if delimiter != "\t":
            cause = f"a quotation mark is misplaced or a cell is too long ({error})"
            raise error_at(source, start, cause) from error
    else:
        if delimiter != "\t" or not any(_is_quotation(c) for _, cells in rows for c in cells):
            return rows
    # Scripts write tab-separated files with no quoting, so these quotation marks are words.
    return [(number, line.split("\t")) for number, line in enumerate(body.split("\n"), above + 1)]


def _is_quotation(cell: str) -> bool:
    """Whether reading with quoting has merged rows, or eaten a sentence's own quotation marks."""
    return "\t" in cell or (cell.startswith(" ") and cell.endswith(" ") and not cell.isspace())


def named_rows(
    rows: list[tuple[int, list[str]]], names: list[str], source: object, header_line: int
) -> list[Row]:
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise error_at(source, header_line, f"two columns are named {repeated[0]!r}")
    named = []
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
        if any(cells[len(names) :]):
            cause = (
                f"{len(cells)} cells under {len(names)} column names; "
                "put a cell that holds the separator in quotation marks"
            )
            raise error_at(source, line, cause)
        if any(cells):
            named.append((line, dict(zip(names, cells + [""] * len(names), strict=False))))
    return named


def json_object(line: str, source: object, number: int) -> dict[str, Any]:
    """One line of a JSON lines file, with its keys in lower case."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = (
            error.msg
            if isinstance(error, json.JSONDecodeError)
            else "too deeply nested or too long"
        )
        raise error_at(source, number, f"expected a JSON object on one line ({cause})") from error
    if not isinstance(record, dict):
        raise error_at(source, number, 'expected a JSON object, such as {"sentence": "..."}')
    return {key.strip().lower(): value for key, value in record.items()}


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())

"""The one way in to a table: delimited text, a workbook or JSON, as rows of named cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, error_at, warn_left_out
from metaphor_allennlp.core.text import delimited, json_records
from metaphor_allennlp.core.text.decoding import ending_of, read_text
from metaphor_allennlp.core.text.readers import workbooks
from metaphor_allennlp.core.text.readers.workbooks import Cells, MergedCell

Row = tuple[int, dict[str, Any]]  # The line on which it starts, and its cells by column name.
IsHeader = Callable[[list[str]], bool]  # It is given names as `column_name` spells them.

_HEADER_WITHIN = 30  # Lines of titles and notes may come first.


@dataclass(frozen=True)
class Sheet:
    """A text file, or one sheet of a workbook. `source` names it in messages.

    A sheet has a `name` and `cells`, and no `text`.
    """

    source: object
    text: str = ""
    cells: Cells | None = None
    name: str = ""

    @cached_property
    def lines(self) -> list[str]:
        """A sheet's rows come with tabs between their cells, so that a format can be recognised."""
        if self.cells is None:
            return self.text.split("\n")
        return ["\t".join(" ".join(cell.split()) for cell in row) for _, row in self.cells]

    @property
    def is_json(self) -> bool:
        is_named = str(self.source).lower().endswith(json_records.ENDINGS)
        return json_records.begins_as_json(self.text) or (is_named and bool(self.text.strip()))

    def rows(self, is_header: IsHeader) -> list[Row] | None:
        """The rows below the first line that `is_header` accepts, or None if there is no such line.

        The header of JSON is all of its records' keys. In a JSON list, the items are numbered.
        """
        if self.is_json:
            return next((rows for rows in self._json_tables() if is_header(_keys(rows))), None)
        for number, delimiter, names in self._possible_headers():
            if not is_header(names):
                continue
            if self.cells is None:
                below = delimited.split_rows(self.lines, number, delimiter, len(names), self.source)
            else:
                below = self.cells[number:]
            return _named_rows(below, names, self.source, number)
        return None

    def has_header(self, is_header: IsHeader) -> bool:
        return any(is_header(names) for _, _, names in self._possible_headers())

    def error_at(self, number: int, cause: str) -> MetaphorError:
        """The error for a fault in the row with this number."""
        if self.is_json and not json_records.is_json_lines(self.text):
            return MetaphorError(f"{self.source}, record {number}: {cause}")
        return error_at(self.source, number, cause)

    def likely_names(self) -> list[str]:
        """The column names, for a message that offers them."""
        if self.is_json:
            return _keys(
                max(self._json_tables(), key=lambda r: (len(r), len(_keys(r))), default=[])
            )
        # A title has one cell, and a row of data has cells that are too long for names.
        lines = [names for _, _, names in self._possible_headers()]
        short = [names for names in lines if all(re.fullmatch("[^,;\t]{0,40}", n) for n in names)]
        several = [names for names in short if sum(map(bool, names)) > 1]
        return next(iter(several or short or lines), [])

    def _possible_headers(self) -> Iterator[tuple[int, str, list[str]]]:
        if self.cells is None:
            filled = ((n, line) for n, line in enumerate(self.lines, 1) if line.strip(",;\t "))
            for number, line in islice(filled, _HEADER_WITHIN):
                for delimiter, cells in delimited.header_readings(line):
                    yield number, delimiter, list(map(column_name, cells))
        else:
            for number, cells in islice((row for row in self.cells if any(row[1])), _HEADER_WITHIN):
                yield number, "", list(map(column_name, cells))

    def _json_tables(self) -> Iterator[list[Row]]:
        if json_records.is_json_lines(self.text):
            yield from _with_column_names(json_records.json_lines(self.text, self.source))
        else:
            for items in json_records.json_items(self.text, self.source):
                yield from _with_column_names(list(enumerate(items, 1)))


def open_tables(path: Path, encoding: str | None = None) -> list[Sheet]:
    """Each sheet of a workbook that is not empty, or the one table of any other file."""
    if ending_of(path) not in workbooks.ENDINGS:
        return [Sheet(path, read_text(path, encoding))]
    sheets = workbooks.read_sheets(path)
    return [
        Sheet(f"{path}, sheet {name!r}" if len(sheets) > 1 else path, cells=cells, name=name)
        for name, cells in sheets.items()
    ]


def open_sheet(path: Path, encoding: str | None = None, is_header: IsHeader = bool) -> Sheet:
    """The file's table.

    Of a workbook it is the first sheet that has the header, or else the first of all. A warning
    names any others.
    """
    tables = open_tables(path, encoding) or [Sheet(path)]
    if len(tables) == 1:
        return tables[0]
    chosen = next((each for each in tables if each.has_header(is_header)), tables[0])
    others = ", ".join(repr(each.name) for each in tables if each is not chosen)
    warn_left_out(path, f"only the sheet {chosen.name!r} is read, and not {others}")
    return chosen


def column_name(cell: str) -> str:
    """A name as it is compared: in lower case, with `_` for a space or a hyphen."""
    return re.sub(r"[\s-]", "_", cell.strip().strip('"').strip().lower())


def _keys(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for _, row in rows for name in row))


def _with_column_names(records: list[Row]) -> Iterator[list[Row]]:
    """The records as they are, and then with the keys of inner objects, such as `user.name`."""
    for reading in (dict, json_records.flattened):
        rows = [(line, reading(record)) for line, record in records]
        names = {key: column_name(key) for key in _keys(rows)}
        yield [(line, {names[key]: value for key, value in row.items()}) for line, row in rows]


def _named_rows(rows: Cells, names: list[str], source: object, header_line: int) -> list[Row]:
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise error_at(source, header_line, f"two columns are named {repeated[0]!r}")
    named = []
    for line, raw in rows:
        cells = [cell if isinstance(cell, MergedCell) else cell.strip() for cell in raw]
        if any(cells[len(names) :]):
            cause = (
                f"{len(cells)} cells under {len(names)} column names; "
                "put a cell that holds the separator in quotation marks"
            )
            raise error_at(source, line, cause)
        if any(cells):
            named.append((line, dict(zip(names, cells + [""] * len(names), strict=False))))
    return named

"""Writes tables, as CSV, TSV or Excel: those of `detect`, and those of a study.

`corpora/rows.py` reads a table of words back, along with other people's tables of labelled words.
"""

import csv
import glob
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol, TextIO

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.formats.writer import Writer
from metaphor_allennlp.core.marks.columns import SCORE_DIGITS, column_named
from metaphor_allennlp.core.marks.document import DocumentStream, MarkedDocument
from metaphor_allennlp.core.marks.word_table import WordColumns, on_one_line, word_table
from metaphor_allennlp.core.safe_text import spreadsheet_cell

SPREADSHEET_ENCODING = "utf-8-sig"  # Without a byte-order mark, Excel does not read CSV as UTF-8.
SPREADSHEET_ROWS = 1_048_576

_EXCEL_CHARACTERS = 32_767
_PLACE = ("file", "start", "end", "word", "score", "sentence", "word_start")
_ORIGIN = ("language", "scheme", "model", "model_checksum")


def rounded_word_table(
    document: MarkedDocument, rows: np.ndarray, names: Sequence[str]
) -> WordColumns:
    """The table of words as files hold it: rounded, and with the mark as a `label` of 1 or 0."""
    table = word_table(document, rows, names)
    table["word"] = [word if word.isalnum() else on_one_line(word) for word in table["word"]]
    table["score"] = [score and round(score, SCORE_DIGITS) for score in table["score"]]
    table["label"] = list(map(int, table.pop("is_metaphor")))
    for name in names:
        if (column := column_named(name)).type != "text":
            table[name] = list(map(column.rounded, table[name]))
    return table


def metadata_column(key: str) -> str:
    """The prefix keeps a column of the user's from being taken for a label when it is read back."""
    return f"document_{key}"


class Sheet(Protocol):
    def append(self, rows: Iterable[Iterable[Any]]) -> None: ...

    def close(self) -> None: ...


class DelimitedSheet:
    """CSV or TSV. A cell that a spreadsheet would take for a formula starts with an apostrophe."""

    def __init__(self, output: TextIO, delimiter: str = ",") -> None:
        self._writer = csv.writer(output, delimiter=delimiter)

    def append(self, rows: Iterable[Iterable[Any]]) -> None:
        self._writer.writerows(
            [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )

    def close(self) -> None:
        """The caller closes the file."""


@lru_cache(maxsize=1 << 14)  # A sentence stands in a row for each of its words.
def _inert(text: str) -> str:
    return spreadsheet_cell(" ".join(text.split()))


def as_parquet(table: Path) -> Path:
    """Write a Parquet file beside a CSV file of ours, with the same cells."""
    import duckdb

    settings: dict[str, Any] = {"autoinstall_known_extensions": False, "memory_limit": "1GB"}
    parquet, types = table.with_suffix(".parquet"), ["BIGINT", "DOUBLE", "VARCHAR"]
    dialect: dict[str, Any] = {"header": True, "sep": ",", "quotechar": '"', "escapechar": '"'}
    try:
        with duckdb.connect(config=settings | {"temp_directory": f"{parquet}.tmp"}) as connection:
            connection.read_csv(
                glob.escape(str(table)), **dialect, auto_type_candidates=types, sample_size=-1
            ).write_parquet(str(parquet), compression="zstd")
    except duckdb.Error as error:
        raise MetaphorError(f"{parquet.name}: cannot be written ({error})") from error
    return parquet


class ExcelSheet:
    def __init__(self, path: Path) -> None:
        import openpyxl

        self._path, self._count = path, 0
        self._book = openpyxl.Workbook(write_only=True)
        self._sheet = self._book.create_sheet("words")
        self._sheet.freeze_panes = "A2"

    def append(self, rows: Iterable[Iterable[Any]]) -> None:
        for given in rows:
            row = [c if isinstance(c, int | float | None) else on_one_line(str(c)) for c in given]
            self._count += 1
            longest = max(len(cell) for cell in row if isinstance(cell, str))
            if self._count > SPREADSHEET_ROWS or longest > _EXCEL_CHARACTERS:
                self._sheet.close()
                raise MetaphorError(
                    f"{row[0]}: goes past Excel's {SPREADSHEET_ROWS:,} rows, or its "
                    f"{_EXCEL_CHARACTERS:,} characters in a cell; write CSV instead"
                )
            self._sheet.append(
                [self._text(cell) if isinstance(cell, str) else cell for cell in row]
            )

    def _text(self, text: str) -> Any:
        """Type the cell as text, so that it is never a formula. XML cannot hold some characters."""
        from openpyxl.cell import WriteOnlyCell

        cell = WriteOnlyCell(self._sheet, re.sub("[\f\ud800-\udfff\ufffe\uffff]", "\ufffd", text))
        cell.data_type = "s"
        return cell

    def close(self) -> None:
        self._book.save(self._path)


class TableWriter(Writer):
    """A row for each marked word or, with `all_words`, for each word that was judged."""

    def __init__(
        self, sheet: Sheet, metadata: Sequence[str], all_words: bool, names: Sequence[str]
    ) -> None:
        self._sheet, self._metadata, self._all_words, self._names = (
            sheet,
            metadata,
            all_words,
            names,
        )
        label = ["label"] if all_words else []
        self._header = [*_PLACE, *label, *map(metadata_column, metadata), *names, *_ORIGIN]
        sheet.append([self._header])

    def write(self, document: DocumentStream) -> None:
        for part in document.parts:
            self._sheet.append(self._rows(part))

    def _rows(self, part: MarkedDocument) -> Iterator[tuple[Any, ...]]:
        rows = np.flatnonzero(~np.isnan(part.scores) if self._all_words else part.is_metaphor)
        model = part.model or {}
        origin = (part.language, part.scheme, model.get("name"), model.get("checksum"))
        same = dict(zip(_ORIGIN, origin, strict=True))
        same |= {metadata_column(key): part.metadata.get(key) for key in self._metadata}
        table = rounded_word_table(part, rows, self._names)
        table |= {name: [value] * len(rows) for name, value in same.items()}
        return zip(*(table[name] for name in self._header), strict=True)

    def close(self) -> None:
        self._sheet.close()

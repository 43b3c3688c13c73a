"""The tables of `allennlp detect`: a row for each marked word, or for each word that was judged."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.common.safe_text import spreadsheet_cell, visible
from metaphor_allennlp.detection.writers import Marked, Writer

_COLUMNS = ("file", "start", "end", "word", "score", "sentence", "word_start")
_SCORE = _COLUMNS.index("score")
_ORIGIN = ("language", "scheme", "model", "model_checksum")
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_576, 32_767


class Layout:
    """`word_start` is where the word begins in the row's `sentence`.

    The names of the `metadata` get a prefix, so that none is taken for a label when read back.
    """

    def __init__(self, metadata: Sequence[str], all_words: bool, values: Sequence[str]) -> None:
        self._metadata, self._all_words, self._values = metadata, all_words, values
        more = ["label"] * all_words + [f"document_{visible(name)}" for name in metadata]
        self.header = [*_COLUMNS, *more, *values, *_ORIGIN]

    def rows(self, document: Marked, escaped: Callable[[str], str]) -> Iterator[list[Any]]:
        name = escaped(document.name)
        about = _cells(map(document.metadata.get, self._metadata), escaped)
        model = map((document.model or {}).get, ("name", "checksum"))
        origin = _cells([document.language, document.scheme, *model], escaped)
        for sentence in document.sentences:
            judged = (word for word in sentence.records if word.score is not None)
            words = [word for word in judged if word.is_metaphor or self._all_words]
            context = escaped(_one_line(sentence.text)) if words else ""
            for word in words:
                text = _one_line(word.text)
                until_its_end = visible(_one_line(sentence.text[: word.end - sentence.start]))
                place = len(until_its_end) - len(visible(text))
                label = [int(word.is_metaphor)] * self._all_words
                row = [name, word.start, word.end, escaped(text), word.score, context, place]
                values = (_rounded(word.values.get(key)) for key in self._values)
                yield row + label + about + _cells(values, escaped) + origin


def _cells(values: Iterable[Any], escaped: Callable[[str], str]) -> list[Any]:
    return [v if isinstance(v, int | float | None) else escaped(_one_line(v)) for v in values]


def _rounded(value: Any) -> Any:
    return round(value, 3) if isinstance(value, float) else value


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


class DelimitedWriter(Writer):
    def __init__(self, output: TextIO, layout: Layout, delimiter: str) -> None:
        self._layout, self._rows = layout, csv.writer(output, delimiter=delimiter)
        self._rows.writerow(layout.header)

    def write(self, document: Marked) -> None:
        for row in self._layout.rows(document, spreadsheet_cell):
            row[_SCORE] = f"{row[_SCORE]:.3f}"
            self._rows.writerow(row)


class ExcelWriter(Writer):
    def __init__(self, path: Path, layout: Layout) -> None:
        import openpyxl

        self._path, self._layout, self._count = path, layout, 0
        self._book = openpyxl.Workbook(write_only=True)
        self._sheet = self._book.create_sheet("words")
        self._sheet.freeze_panes = "A2"
        self._append(layout.header)

    def write(self, document: Marked) -> None:
        for row in self._layout.rows(document, visible):
            row[_SCORE] = round(row[_SCORE], 3)
            self._append(row)

    def _append(self, row: list[Any]) -> None:
        self._count += 1
        longest = max(len(cell) for cell in row if isinstance(cell, str))
        if self._count > _EXCEL_ROWS or longest > _EXCEL_CHARACTERS:
            self._sheet.close()
            raise MetaphorError(
                f"{row[0]}: goes past Excel's {_EXCEL_ROWS:,} rows, or its {_EXCEL_CHARACTERS:,} "
                "characters in a cell; write CSV instead"
            )
        self._sheet.append([self._text(cell) if isinstance(cell, str) else cell for cell in row])

    def _text(self, text: str) -> Any:
        """A cell that is typed as text is never a formula. XML has no room for some characters."""
        from openpyxl.cell import WriteOnlyCell

        cell = WriteOnlyCell(self._sheet, re.sub("[\f\ud800-\udfff\ufffe\uffff]", "\ufffd", text))
        cell.data_type = "s"
        return cell

    def close(self) -> None:
        self._book.save(self._path)

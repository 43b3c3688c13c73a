"""Reads the cells of Excel and OpenDocument workbooks."""

import datetime
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text.decoding import ending_of, open_bytes, read_bytes
from metaphor_allennlp.core.text.readers import limits
from metaphor_allennlp.core.text.readers.archives import Archive
from metaphor_allennlp.core.text.readers.xml_trees import attribute

ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_CONTENT = "content.xml"  # Only an OpenDocument file has this part.
# A formula whose result is an empty text has the type str, and so does have a value.
_UNSAVED = re.compile(
    rb'<c r="(\w+)"(?![^<>]* t="str")[^<>]*><f(?:[^<>]*/>|[^<>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)

Cells = list[tuple[int, list[str]]]  # Each row's number, and its cells.
_Merge = tuple[int, int, int]  # A merged cell's first row, last row and column, from 0.


class MergedCell(str):
    """The value of a merged cell, in one of the rows below its first."""


def read_sheets(path: Path) -> dict[str, Cells]:
    """The sheets that are not empty, by name, with any hidden ones last.

    A formula stands for the value that was saved with it.
    """
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with open_bytes(path) as stream:
        if ending_of(path) == ".xls":
            archive, content = None, read_bytes(stream, path, limits.MARKUP_MEGABYTES)
        else:
            archive = Archive(stream, path, "a workbook")
            content = archive.content
    if archive and (cells := _formulas_without_values(archive)):
        shown = ", ".join(cells[:5]) + ", ..." * (len(cells) > 5)
        advice = "open the workbook in a spreadsheet program, and save it again"
        warn_left_out(path, f"the formula in {shown} has no saved value; {advice}")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        listed.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
        merges = _open_document_merges(archive) if archive and archive.has(_CONTENT) else None
        sheets = {}
        for each in listed:
            sheet = book.get_sheet_by_name(each.name, load_merged_cells=merges is None)
            if sheet.start:
                own_merges = _merges(sheet) if merges is None else merges[each.name]
                sheets[each.name] = _cells(sheet, own_merges, path)
    except (MetaphorError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in the library's Rust code is no Exception.
        if "limit exceeded" in str(error):
            raise _too_many_cells(path) from error
        raise MetaphorError(f"{path}: is damaged, or is not a workbook ({error})") from error
    return {name: rows for name, rows in sheets.items() if any(any(row) for _, row in rows)}


def _formulas_without_values(archive: Archive) -> list[str]:
    """Find the formulas that a program wrote and no spreadsheet has yet worked out."""
    sheets = (name for name in archive.names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name))
    return [cell.decode() for name in sheets for cell in _UNSAVED.findall(archive.read(name))]


def _cells(sheet: Any, merges: list[_Merge], path: Path) -> Cells:
    if (sheet.end[0] + 1) * (sheet.end[1] + 1) > limits.CELLS:
        raise _too_many_cells(path)
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for first, last, column in merges:
        if first < len(rows) and column < len(rows[first]):
            for row in rows[first + 1 : last + 1]:
                if any(row):
                    row[column] = MergedCell(rows[first][column])
    return list(enumerate(rows, 1))


def _too_many_cells(path: Path) -> MetaphorError:
    return MetaphorError(f"{path}: a sheet spans over {limits.CELLS:,} cells, which is the limit")


def _merges(sheet: Any) -> list[_Merge]:
    return [(start[0], end[0], start[1]) for start, end in sheet.merged_cell_ranges or ()]


def _open_document_merges(archive: Archive) -> dict[str | None, list[_Merge]]:
    """The merged cells of each sheet, which calamine gives only for Excel."""
    merges: dict[str | None, list[_Merge]] = defaultdict(list)
    for table in archive.xml(_CONTENT).iter("{*}table"):
        for top, row in _with_places(list(table.iter("{*}table-row")), "number-rows-repeated"):
            for column, cell in _with_places(list(row), "number-columns-repeated"):
                if spanned := attribute(cell, "number-rows-spanned"):
                    merges[attribute(table, "name")].append((top, top + int(spanned) - 1, column))
    return merges


def _with_places(elements: list[Any], repeats: str) -> Iterator[tuple[int, Any]]:
    sizes = (int(attribute(each, repeats) or 1) for each in elements)
    return zip(accumulate(sizes, initial=0), elements, strict=False)


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).replace("\r\n", "\n").strip()

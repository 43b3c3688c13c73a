"""Splits comma-, semicolon- and tab-separated text into cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress

from metaphor_allennlp.core.errors import error_at
from metaphor_allennlp.core.text.decoding import MAX_MEGABYTES
from metaphor_allennlp.core.text.readers.workbooks import Cells


def header_readings(line: str) -> Iterator[tuple[str, list[str]]]:
    """Each delimiter that the file might have, and the cells into which it splits the line."""
    for delimiter in "\t,;":
        with suppress(csv.Error):
            yield delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    # MelBERT's VUA-20 test file has spaces in its header and tabs in its rows.
    if "  " in line:
        yield "\t", line.split()


def split_rows(lines: list[str], above: int, delimiter: str, width: int, source: object) -> Cells:
    """The rows after the first `above` lines. `width` is the number of cells in the header."""
    reader = csv.reader(io.StringIO("\n".join(lines[above:])), delimiter=delimiter, strict=True)
    quoted: Cells = []
    start = above + 1
    usual_limit = csv.field_size_limit(MAX_MEGABYTES * 10**6)  # A cell may hold a whole speech.
    try:
        for cells in reader:
            quoted.append((start, cells))
            start = above + reader.line_num + 1
    except csv.Error as error:
        if delimiter != "\t":
            raise error_at(source, start, f"a quotation mark is misplaced ({error})") from error
        quoted = []
    finally:
        csv.field_size_limit(usual_limit)
    if delimiter != "\t":
        return quoted
    plain = [(number, line.split("\t")) for number, line in enumerate(lines[above:], above + 1)]
    return quoted if quoted and _is_quoted(quoted, plain, width) else plain


def _is_quoted(quoted: Cells, plain: Cells, width: int) -> bool:
    """Whether quotation marks enclose cells, as a spreadsheet writes them.

    Scripts write tab-separated files with no quoting, and there the marks belong to the text.
    """

    def share_of_full_rows(rows: Cells) -> float:
        full = [len(cells) == width for _, cells in rows if any(cells)]
        return sum(full) / max(len(full), 1)

    if gain := share_of_full_rows(quoted) - share_of_full_rows(plain):
        return gain > 0
    as_written = dict(plain)
    enclosed = [cell for line, cells in quoted for cell in cells if cell not in as_written[line]]
    merges_rows = any("\t" in cell for cell in enclosed)
    is_tokenised = all(cell.startswith(" ") and cell.endswith(" ") for cell in enclosed)
    return not (merges_rows or is_tokenised)

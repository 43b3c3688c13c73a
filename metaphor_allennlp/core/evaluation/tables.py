"""Saves rows, given as dicts, as a CSV or TSV file."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.formats.tables import SPREADSHEET_ENCODING, DelimitedSheet
from metaphor_allennlp.core.storage import written_whole

TABLE_SUFFIXES = (".csv", ".tsv")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    with (
        written_whole(path) as whole,
        whole.open("w", encoding=SPREADSHEET_ENCODING, newline="") as file,
    ):
        sheet = DelimitedSheet(file, "\t" if path.suffix.lower() == ".tsv" else ",")
        sheet.append([columns])
        sheet.append([row[name] for name in columns] for row in rows)

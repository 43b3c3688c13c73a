"""Writes rows as a table that a spreadsheet opens safely."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.safe_text import spreadsheet_cell
from metaphor_allennlp.common.storage import written_whole

TABLE_SUFFIXES = (".csv", ".tsv")


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    with written_whole(path) as whole, whole.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        table.writerow(map(_cell, columns))
        table.writerows([_cell(row[name]) for name in columns] for row in rows)


def _cell(value: Any) -> Any:
    return spreadsheet_cell(value) if isinstance(value, str) else value

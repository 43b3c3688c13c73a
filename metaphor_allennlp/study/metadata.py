"""Joins a table of metadata to the documents, by their names."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from metaphor_allennlp.common.errors import MetaphorError, error_at, warn
from metaphor_allennlp.study.names import Names, counted, listed
from metaphor_allennlp.study.user_tables import read_rows
from metaphor_allennlp.text.table import column_name

_NAME_COLUMNS = ("file", "filename", "file_name", "path", "document", "name", "id")


class Joined(NamedTuple):
    """`cells` has an entry for each document."""

    cells: list[dict[str, Any]]
    left_over: dict[str, list[Any]]


def join(path: Path, documents: Sequence[str], group_by: str | None) -> Joined:
    """The column that names the most documents is the key, whatever it is called."""
    known = {*_NAME_COLUMNS, *([column_name(group_by)] if group_by else [])}
    rows = read_rows(
        path,
        lambda names: sum(map(bool, names)) > 1 and not known.isdisjoint(names),
        "a column named file, and at least one other",
    )
    names = Names(documents)
    columns = list(dict.fromkeys(name for _, row in rows for name in row))
    found = {name: [names.find(str(row.get(name, ""))) for _, row in rows] for name in columns}
    key = max(columns, key=lambda name: (sum(map(bool, found[name])), name in _NAME_COLUMNS))
    if not any(found[key]):
        raise MetaphorError(f"{path}: no column holds a document's name, such as {documents[0]}")

    cells: list[dict[str, Any]] = [{} for _ in documents]
    lines: dict[int, int] = {}
    for (line, row), fitting in zip(rows, found[key], strict=True):
        if len(fitting) > 1:
            choice = listed([documents[number] for number in fitting])
            raise error_at(
                path, line, f"{row[key]!r} could be {choice}; give its folder and ending"
            )
        for number in fitting:
            if lines.setdefault(number, line) != line:
                raise error_at(path, line, f"{documents[number]} is also on line {lines[number]}")
            cells[number] = {name: cell for name, cell in row.items() if name not in ("", key)}

    files = [name for number, name in enumerate(documents) if number not in lines]
    spare = [row for row, fitting in zip(rows, found[key], strict=True) if not fitting]
    if files:
        warn(f"{path}: has no row for {counted(len(files), 'file')}: {listed(files)}")
    if spare:
        shown = listed([f"{row.get(key, '')!r} (line {line})" for line, row in spare])
        warn(f"{path}: no file goes with {counted(len(spare), 'row')}: {shown}")
    left_over = [{"line": line, "file": row.get(key)} for line, row in spare]
    return Joined(cells, {"files_without_a_row": files, "rows_without_a_file": left_over})

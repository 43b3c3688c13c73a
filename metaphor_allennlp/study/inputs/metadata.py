"""Joins a table of metadata to the documents, by their names."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from metaphor_allennlp.core.errors import MetaphorError, error_at, warn
from metaphor_allennlp.core.text.sheet import column_name
from metaphor_allennlp.detection.language_choice import file_of
from metaphor_allennlp.study.names import Names, counted, listed
from metaphor_allennlp.study.user_tables import read_rows

_FILE_COLUMNS = ("file", "filename", "file_name", "path")
_LIKELY_COLUMNS = (*_FILE_COLUMNS, "document", "name", "id")

Matches = list[list[int]]  # For each row, the names that it could mean.


class Joined(NamedTuple):
    """`cells` has an entry for each document. `about` is for study.json."""

    cells: list[dict[str, Any]]
    about: dict[str, Any]


def join(path: Path, documents: Sequence[str], *wanted: str) -> Joined:
    """Join on the column `file`. A row for a file is for all its parts, such as its speakers.

    `wanted` are the columns that the options name, by which the header can be known.
    """
    known = {*_LIKELY_COLUMNS, *map(column_name, wanted)}
    rows = read_rows(
        path,
        lambda names: sum(map(bool, names)) > 1 and not known.isdisjoint(names),
        "a column named file, and at least one other",
        is_exported=True,
    )
    members: dict[str, list[int]] = defaultdict(list)
    for number, name in enumerate(documents):
        for each in dict.fromkeys([file_of(name), name]):
            members[each].append(number)
    names, find = list(members), Names(list(members)).find
    columns = list(dict.fromkeys(name for _, row in rows for name in row))
    candidates = [name for name in _FILE_COLUMNS if name in columns][:1] or columns
    found = {name: [find(str(row.get(name, ""))) for _, row in rows] for name in candidates}
    key = _key_column(path, found, documents[0])

    cells: list[dict[str, Any]] = [{} for _ in documents]
    lines: dict[int, int] = {}
    for (line, row), fitting in zip(rows, found[key], strict=True):
        fitting = [n for n in fitting if file_of(names[n]) == names[n]] or fitting
        if len(fitting) > 1:
            choice = listed([names[number] for number in fitting])
            raise error_at(
                path, line, f"{row[key]!r} could be {choice}; give its folder and ending"
            )
        for number in fitting:
            if lines.setdefault(number, line) != line:
                raise error_at(path, line, f"{names[number]} is also on line {lines[number]}")
            for document in members[names[number]]:
                cells[document] |= {k: cell for k, cell in row.items() if k not in ("", key)}

    covered = {document for number in lines for document in members[names[number]]}
    files = [name for number, name in enumerate(documents) if number not in covered]
    spare = [row for row, fitting in zip(rows, found[key], strict=True) if not fitting]
    if files:
        warn(f"{path}: has no row for {counted(len(files), 'file')}: {listed(files)}")
    if spare:
        shown = listed([f"{row.get(key, '')!r} (line {line})" for line, row in spare])
        warn(f"{path}: no file goes with {counted(len(spare), 'row')}: {shown}")
    left_over = [{"line": line, "file": row.get(key)} for line, row in spare]
    about = {"joined_on": key, "files_without_a_row": files, "rows_without_a_file": left_over}
    return Joined(cells, about)


def _key_column(path: Path, found: dict[str, Matches], example: str) -> str:
    """Without a column `file`, take the one that names documents, unless two could be meant."""
    counts = {name: sum(map(bool, matches)) for name, matches in found.items()}
    key = max(counts, key=counts.__getitem__)
    if not counts[key]:
        which = (
            f"its column {key} names no document"
            if key in _FILE_COLUMNS
            else "no column names a document"
        )
        raise MetaphorError(f"{path}: {which}, such as {example}")
    for other, count in counts.items():
        pairs = zip(found[key], found[other], strict=True)
        if 2 * count >= counts[key] and any(theirs and theirs != own for own, theirs in pairs):
            raise MetaphorError(
                f"{path}: both {key} and {other} could name the files; call the right one `file`"
            )
    if key not in _FILE_COLUMNS:
        warn(f"{path}: has no column named file, so its column {key} is taken for the files' names")
    return key

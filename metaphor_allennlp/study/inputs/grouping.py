"""Reads a column of the texts' metadata, and gives each text its group."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.text.normalising import plain_word
from metaphor_allennlp.core.text.sheet import column_name
from metaphor_allennlp.study.names import counted, listed

ONE_GROUP = "all"

Rows = Sequence[Mapping[str, Any]]


def groups_of(names: Sequence[str], metadata: Rows, by: str | None) -> list[str]:
    """A document with no value in the column has the group "", and a warning says so."""
    if by is None:
        return [ONE_GROUP] * len(names)
    if column_name(by) == "folder" and "folder" not in columns_of(metadata):
        return _folders(names)
    groups = values_in(metadata, by, "--group-by", "folder, or ", warn_of_spellings=True)
    if without := [name for name, group in zip(names, groups, strict=True) if not group]:
        warn(f"left out {counted(len(without), 'text')} with no {by}: {listed(without)}")
    return groups


def columns_of(metadata: Rows) -> dict[str, list[Any]]:
    """By the plain name of each column, the keys that stand for it."""
    columns: dict[str, list[Any]] = {}
    for key in dict.fromkeys(key for row in metadata for key in row):
        columns.setdefault(column_name(str(key)), []).append(key)
    return columns


def values_in(
    metadata: Rows,
    column: str,
    option: str,
    other_choices: str = "",
    warn_of_spellings: bool = False,
) -> list[str]:
    """Each text's value, or "". Values that differ only in how they were typed become one."""
    columns = columns_of(metadata)
    if (keys := columns.get(column_name(column))) is None:
        hint = f"one of {', '.join(columns)}" if columns else "a column that --metadata adds"
        raise MetaphorError(f"{option}: there is no column {column!r}; give {other_choices}{hint}")
    values = [next(filter(None, (_plain(row.get(k)) for k in keys[::-1])), "") for row in metadata]
    if option and not any(values):
        raise MetaphorError(f"{option}: the column {column!r} is empty")
    return _one_spelling(values, warn_of_spellings)


def _folders(names: Sequence[str]) -> list[str]:
    """The folder that holds each file, named from the one that holds them all."""
    folders = [Path(os.path.abspath(os.path.expanduser(name))).parent for name in names]
    top = Path(os.path.commonpath(folders))
    return [f.relative_to(top).as_posix() if f != top else top.name or ONE_GROUP for f in folders]


def _plain(value: Any) -> str:
    """With single spaces, and a spreadsheet's 2019.0 or 2019,00 as 2019."""
    text = "" if value is None else " ".join(str(value).split())
    return whole[1] if (whole := re.fullmatch(r"(-?\d+)[.,]00?", text)) else text


def _one_spelling(values: list[str], with_warning: bool) -> list[str]:
    usual: dict[str, str] = {}
    spelling = {}
    for value, _ in Counter(values).most_common():
        spelling[value] = usual.setdefault(plain_word(value).casefold(), value)
        if with_warning and spelling[value] != value:
            warn(f"the group {value!r} is taken for {spelling[value]!r}")
    return [spelling[value] for value in values]

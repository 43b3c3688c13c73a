"""Gives each document its group."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError, warn
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.text.normalising import plain_word
from metaphor_allennlp.text.table import column_name

ONE_GROUP = "all"


def groups_of(
    names: Sequence[str], metadata: Sequence[Mapping[str, Any]], by: str | None
) -> list[str]:
    """A document with no value in the column has the group "", and a warning says so."""
    if by is None:
        return [ONE_GROUP] * len(names)
    wanted = column_name(by)
    rows = [{column_name(str(key)): value for key, value in row.items()} for row in metadata]
    if not any(wanted in row for row in rows):
        if wanted == "folder":
            return _folders(names)
        columns = ", ".join(dict.fromkeys(key for row in rows for key in row))
        hint = f"one of {columns}" if columns else "a column that --metadata or --text-column adds"
        raise MetaphorError(f"--group-by: there is no column {by!r}; give folder, or {hint}")
    groups = _one_spelling([_plain(row.get(wanted)) for row in rows])
    if not any(groups):
        raise MetaphorError(f"--group-by: the column {by!r} is empty")
    if without := [name for name, group in zip(names, groups, strict=True) if not group]:
        warn(f"left out {counted(len(without), 'text')} with no {by}: {listed(without)}")
    return groups


def _folders(names: Sequence[str]) -> list[str]:
    """The folder that holds each file, named from the one that holds them all."""
    folders = [Path(os.path.abspath(os.path.expanduser(name))).parent for name in names]
    top = Path(os.path.commonpath(folders))
    return [f.relative_to(top).as_posix() if f != top else top.name or ONE_GROUP for f in folders]


def _plain(value: Any) -> str:
    whole = isinstance(value, float) and value.is_integer()
    return "" if value is None else " ".join(str(int(value) if whole else value).split())


def _one_spelling(groups: list[str]) -> list[str]:
    def key(name: str) -> str:
        return plain_word(name).casefold()

    usual: dict[str, str] = {}
    for name, _ in Counter(groups).most_common():
        if usual.setdefault(key(name), name) != name:
            warn(f"the group {name!r} is taken for {usual[key(name)]!r}")
    return [usual[key(name)] for name in groups]

"""The definition of each word's first sense in a dictionary."""

from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.text.sheet import open_sheet

_COLUMNS = ("word", "pos", "definition")


def read_definitions(path: Path, pos: str) -> dict[str, str]:
    """Read each word's first definition under one part of speech."""
    rows = open_sheet(path).rows(lambda names: set(_COLUMNS) <= set(names))
    chosen = [row for _, row in rows or () if row["pos"].upper() == pos.upper()]
    if not chosen:
        raise MetaphorError(
            f"{path}: expected rows for {pos} under the columns {', '.join(_COLUMNS)}"
        )
    return {row["word"].lower(): row["definition"] for row in reversed(chosen)}

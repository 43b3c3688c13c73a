"""The Lancaster sensorimotor norms (Lynott et al. 2020)."""

from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.marks.columns import DIMENSIONS
from metaphor_allennlp.core.text.sheet import open_sheet

_COLUMNS = [f"{dimension}.mean" for dimension in DIMENSIONS]


def by_dimension(rows: list[list[float]]) -> list[dict[str, float]]:
    return [dict(zip(DIMENSIONS, row, strict=True)) for row in rows]


def read_norms(path: Path) -> dict[str, list[float]]:
    """The 11 mean strengths, from 0 to 5, of each lower-cased word. Other columns are ignored."""
    rows = open_sheet(path).rows(lambda names: {"word", *_COLUMNS} <= set(names))
    if not rows:
        raise MetaphorError(f"{path}: expected rows under the columns word, {', '.join(_COLUMNS)}")
    norms: dict[str, list[float]] = {}
    for line, row in rows:
        word = row["word"].lower()
        if not word or word in norms:
            raise error_at(path, line, f"{word!r} is listed twice" if word else "no word is given")
        try:
            norms[word] = [_strength(row[column], column) for column in _COLUMNS]
        except ValueError as error:
            raise error_at(path, line, str(error)) from error
    return norms


def _strength(cell: str, column: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"{column} is {cell!r}, which is not a number") from None
    if not 0 <= value <= 5:
        raise ValueError(f"{column} is {cell}, and must be from 0 to 5")
    return value

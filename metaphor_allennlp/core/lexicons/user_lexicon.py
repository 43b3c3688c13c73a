"""Reads a user's table of words and numbers, such as concreteness ratings."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from metaphor_allennlp.core.errors import MetaphorError, error_at, warn
from metaphor_allennlp.core.text.sheet import column_name, open_sheet

_WORD_COLUMNS = ("word", "words", "term", "lemma", "token", "form")
_MISSING = ("", "na", "n/a", "nan", "#n/a")


def read_lexicon(path: Path, columns: Sequence[str]) -> dict[str, list[float]]:
    """Return each lower-cased word's numbers in `columns`, with NaN for an empty cell.

    The words are in the column named `word` or the like, or else in the first. A word that has
    several rows gets their mean.
    """
    names = list(map(column_name, columns))
    rows = open_sheet(path).rows(lambda header: set(names) < set(header))
    if not rows:
        raise MetaphorError(
            f"{path}: expected rows under a header with a column of words and {', '.join(columns)}"
        )
    others = [name for name in rows[0][1] if name not in names]
    word_column = next((name for name in _WORD_COLUMNS if name in others), others[0])
    found = defaultdict(list)
    for line, row in rows:
        try:
            if not (word := _text(row.get(word_column))):
                raise ValueError("no word is given")
            found[word].append([_number(_text(row.get(name)), name) for name in names])
        except ValueError as error:
            raise error_at(path, line, str(error)) from error
    if repeated := [word for word, each in found.items() if len(each) > 1]:
        count = f"{len(repeated):,} words, such as {repeated[0]!r}"
        warn(f"{path}: {count}, have several rows, and get their mean")
    return {word: list(map(_mean, zip(*each, strict=True))) for word, each in found.items()}


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).lower()


def _number(cell: str, column: str) -> float:
    if cell in _MISSING:
        return math.nan
    if cell.count(",") == 1 and len(cell.partition(",")[2]) == 3 and cell.lstrip("-")[0] != "0":
        raise ValueError(f"{column} is {cell}, where the comma may mark thousands or decimals")
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.inf
    if not math.isfinite(value):
        raise ValueError(f"{column} is {cell!r}, which is not a number")
    return value


def _mean(values: Sequence[float]) -> float:
    given = [value for value in values if not math.isnan(value)]
    return fmean(given) if given else math.nan

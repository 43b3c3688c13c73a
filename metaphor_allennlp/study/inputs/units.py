"""Decides what a study takes as independent: each text, or each speaker or the like."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from metaphor_allennlp.core.marks.coding import coded
from metaphor_allennlp.core.text.sheet import column_name
from metaphor_allennlp.study.inputs.grouping import Rows, columns_of, values_in
from metaphor_allennlp.study.names import counted
from metaphor_allennlp.study.statistics.intervals import FEWEST_UNITS

TEXT = "text"
_USUAL_COLUMNS = ("author", "speaker", "user")
_MOSTLY_DISTINCT = 0.8  # A column with nearly a value for each text joins too few to matter.
_STRAYS = 0.15  # The share of texts, or of the variance in time, that may lie outside a bundle.


class Units(NamedTuple):
    """`name` is the column, or "text". `of_text` is equal for the texts of one unit."""

    name: str
    of_text: list[Any]
    statement: str


def column_of(metadata: Rows, asked: str | None) -> str:
    if asked is None:  # One transcript among other texts does not make the speaker the unit.
        usual = (name for name in _USUAL_COLUMNS if name in columns_of(metadata))
        filled = (
            n for n in usual if 2 * sum(map(bool, values_in(metadata, n, ""))) > len(metadata)
        )
        return next(filled, TEXT)
    if column_name(asked) in (TEXT, "file"):
        return TEXT
    values_in(metadata, asked, "--unit", f"{TEXT}, or ")
    return column_name(asked)


def units_of(
    metadata: Rows, groups: Sequence[str], asked: str | None, times: np.ndarray | None = None
) -> Units:
    """Choose the unit, and give each text's. One with no value in the column is a unit alone."""
    column, each_text = column_of(metadata, asked), list(range(len(groups)))
    bundle = _bundle(metadata, groups, times) if asked is None and column == TEXT else None
    column = bundle or column
    by_text = f"Each text is taken as independent ({counted(len(groups), 'text')})"
    if column == TEXT or not any(values := values_in(metadata, column, "")):
        return Units(TEXT, each_text, f"{by_text}.")
    units = [value or number for number, value in enumerate(values)]
    cells = set(zip(groups, units, strict=True))
    if len(cells) == len(set(groups)) == len(set(units)) < len(groups):
        scope = f"each group has one {column}, so the findings are about that {column} alone"
        return Units(TEXT, each_text, f"{by_text}: {scope}.")
    size = f"{len(set(units)):,} of them, with {counted(len(groups), 'text')}"
    statement = f"Each {column} is taken as independent ({size})."
    if bundle:
        statement += " That column was taken since it bundles the texts."
    return Units(column, units, statement)


def _bundle(metadata: Rows, groups: Sequence[str], times: np.ndarray | None) -> str | None:
    """Find the coarsest column whose values each keep to one group, or to one stretch of time.

    It must leave enough units in each group for a test.
    """
    found = {}
    group_of = np.unique(groups, return_inverse=True)[1]
    for column in columns_of(metadata):
        names, units = coded(v or n for n, v in enumerate(values_in(metadata, column, "")))
        if not 2 * FEWEST_UNITS <= len(names) <= _MOSTLY_DISTINCT * len(groups):
            continue
        cells = sparse.csr_array((np.ones(len(units)), (units, group_of)))
        strays = len(units) - cells.max(axis=1).sum()
        is_nested = cells.shape[1] > 1 and strays <= _STRAYS * (len(units) - len(names))
        has_enough = np.bincount(cells.indices).min() >= FEWEST_UNITS
        if (is_nested and has_enough) or (times is not None and _keeps_to_its_time(units, times)):
            found[column] = len(names)
    return min(found, key=found.__getitem__, default=None)


def _keeps_to_its_time(units: np.ndarray, times: np.ndarray) -> bool:
    """Tell whether each unit's texts lie close together."""
    units, times = units[~np.isnan(times)], times[~np.isnan(times)]
    means = np.bincount(units, times) / np.maximum(np.bincount(units), 1)
    within = ((times - means[units]) ** 2).sum() / max(len(units) - len(set(units.tolist())), 1)
    return bool(within <= _STRAYS * times.var())


def nested_columns(metadata: Rows, groups: Sequence[str], units: Units) -> Iterator[str]:
    """A caution for each other column whose values join several units, all of one group."""
    if len(set(groups)) < 2:
        return
    count = len(set(zip(groups, units.of_text, strict=True)))
    for column in columns_of(metadata):
        values = [value or number for number, value in enumerate(values_in(metadata, column, ""))]
        distinct = len(set(values))
        is_nested = len(set(zip(values, groups, strict=True))) == distinct
        if is_nested and len(set(groups)) < distinct <= _MOSTLY_DISTINCT * count:
            yield (
                f"each {column} lies within one group; if texts with the same {column} are alike, "
                f"the findings are too sure, so give --unit {column}"
            )

"""Decides what a study takes as independent: each text, or each speaker or the like."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from metaphor_allennlp.core.text.sheet import column_name
from metaphor_allennlp.study.inputs.grouping import Rows, columns_of, values_in
from metaphor_allennlp.study.names import counted

TEXT = "text"
_USUAL_COLUMNS = ("author", "speaker", "user")
_MOSTLY_DISTINCT = 0.8  # A column with nearly a value for each text joins too few to matter.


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


def units_of(metadata: Rows, groups: Sequence[str], asked: str | None) -> Units:
    """A text with no value in the column is a unit by itself."""
    column, each_text = column_of(metadata, asked), list(range(len(groups)))
    by_text = f"Each text is taken as independent ({counted(len(groups), 'text')})"
    if column == TEXT or not any(values := values_in(metadata, column, "")):
        return Units(TEXT, each_text, f"{by_text}.")
    units = [value or number for number, value in enumerate(values)]
    cells = set(zip(groups, units, strict=True))
    if len(cells) == len(set(groups)) < len(groups):
        scope = f"each group has one {column}, so the findings are about that {column} alone"
        return Units(TEXT, each_text, f"{by_text}: {scope}.")
    size = f"{len(set(units)):,} of them, with {counted(len(groups), 'text')}"
    statement = f"Each {column} is taken as independent ({size})."
    if len(cells) > len(set(units)):
        statement += " One who is in several groups counts once in each."
    return Units(column, units, statement)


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

"""Reads a column of years or dates, as numbers of years."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.study.inputs.grouping import Rows, values_in

_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d{4}\b")


def times_of(names: Sequence[str], metadata: Rows, column: str) -> np.ndarray:
    """Each text's time, or NaN if it has none. 1 July 1961 is about 1961.5."""
    values = values_in(metadata, column, "--time")
    day_first = _is_day_first(set(values))
    times = {"": np.nan}
    for name, value in zip(names, values, strict=True):
        if value not in times:
            try:
                times[value] = _years(value, day_first)
            except (ValueError, OverflowError) as error:
                raise MetaphorError(
                    f"{name}: its {column}, {value!r}, is not a year or a date with a year of four "
                    "digits; write it as 1961 or 1961-01-20"
                ) from error
    if len(set(times.values())) < 3:
        raise MetaphorError(f"--time: all the texts have the same {column}, so there is no trend")
    return np.array([times[value] for value in values])


def _is_day_first(values: Collection[str]) -> bool:
    """Whether dates such as 03/04/2020 begin with the day, which other dates may show."""
    found = [match for value in sorted(values) if (match := _DAY_AND_MONTH.match(value))]
    days_first, months_first = ([m[0] for m in found if int(m[n]) > 12] for n in (1, 2))
    unclear = [m[0] for m in found if int(m[1]) != int(m[2]) and "." not in m[0]]
    if days_first and months_first:
        cause = f"{days_first[0]} begins with the day, and {months_first[0]} with the month"
    elif unclear and not (days_first or months_first):
        cause = f"{unclear[0]} could begin with the day or with the month"
    else:
        return not months_first  # With full stops, the day comes first.
    raise MetaphorError(f"--time: {cause}; write the dates as 1961-01-20")


def _years(value: str, day_first: bool) -> float:
    from dateutil import parser

    if year := re.fullmatch(r"(\d{3,4})(s|[.,]\d{1,6})?", value):
        return float(year[1] if year[2] == "s" else value.replace(",", "."))
    if not re.search(r"\d{4}", value):
        raise ValueError(value)
    is_day_first = day_first and _DAY_AND_MONTH.match(value) is not None
    date = parser.parse(value, dayfirst=is_day_first, ignoretz=True, default=datetime(2000, 1, 1))
    start = datetime(date.year, 1, 1)
    return date.year + (date - start) / (start.replace(year=date.year + 1) - start)

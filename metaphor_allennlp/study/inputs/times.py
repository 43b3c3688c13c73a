"""Reads a column of years or dates, as numbers of years."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.study.inputs.grouping import Rows, values_in

_LAST_YEAR = 2100  # Later years, such as 9999, stand for an unknown time.
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d{4}\b")


def times_of(names: Sequence[str], metadata: Rows, column: str) -> np.ndarray:
    """Each text's time, or NaN if it has none. 1 July 1961 is about 1961.5."""
    values = values_in(metadata, column, "--time")
    day_first, months = _is_day_first(set(values)), _as_months(set(values))
    times = {"": np.nan}
    for name, value in zip(names, values, strict=True):
        if value not in times:
            try:
                times[value] = _years(months.get(value, value), day_first)
            except (ValueError, OverflowError) as error:
                raise MetaphorError(
                    f"{name}: its {column}, {value!r}, is not a year or a date with a year of four "
                    "digits; write it as 1961 or 1961-01-20"
                ) from error
            if not 1 < times[value] < _LAST_YEAR:
                raise MetaphorError(
                    f"{name}: its {column}, {value!r}, cannot be when it was written; if that is "
                    "not known, leave the cell empty"
                )
    if len(set(times.values())) < 3:
        raise MetaphorError(f"--time: all the texts have the same {column}, so there is no trend")
    return np.array([times[value] for value in values])


def _as_months(values: Collection[str]) -> dict[str, str]:
    """Spell 2020.10 as 2020-10, if the column's decimals are months and not parts of a year.

    A spreadsheet saves 2020.10 as 2020.1, which is October only if January is written 2020.01.
    """
    found = [m for value in sorted(values) if (m := re.fullmatch(r"(\d{4})[.,](\d+)", value))]
    parts = {match[2] for match in found}
    if not all(len(p) < 3 and 0 < int(p) < 13 for p in parts) or all(len(p) < 2 for p in parts):
        return {}
    is_padded = any(part.startswith("0") for part in parts)
    if "1" in parts and "10" not in parts and not is_padded:
        unclear = next(match[0] for match in found if match[2] == "1")
        raise MetaphorError(f"--time: {unclear} could be January or October; write it as 2020-10")
    months = {part: 10 if is_padded and part == "1" else int(part) for part in parts}
    return {match[0]: f"{match[1]}-{months[match[2]]:02}" for match in found}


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
    if since := re.fullmatch(r"(\d{9,10})(?:\.\d+)?|(1\d{9})\d{3}", value):  # Or milliseconds.
        date = datetime(1970, 1, 1) + timedelta(seconds=int(since[1] or since[2]))
    else:
        first = day_first and _DAY_AND_MONTH.match(value) is not None
        date = parser.parse(value, dayfirst=first, ignoretz=True, default=datetime(2000, 1, 1))
    start = datetime(date.year, 1, 1)
    return date.year + (date - start) / (start.replace(year=date.year + 1) - start)

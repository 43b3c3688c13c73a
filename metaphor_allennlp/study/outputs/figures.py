"""Chooses what a study's figures show."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

import numpy as np

from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.study.charts import Chart
from metaphor_allennlp.study.outputs.summary import item_name, ratio_of, shown_groups
from metaphor_allennlp.study.statistics.intervals import Row, with_none
from metaphor_allennlp.study.statistics.items import MAPPING
from metaphor_allennlp.study.statistics.trends import TOTAL, Trend

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

_MOST_MAPPINGS, _MOST_SERIES, _MOST_PANELS, _MOST_POINTS = 12, 4, 6, 100
_UNIT = "Per 1,000 words"
_FONT_SIZE = 12


def figures_of(study: "Study") -> dict[str, Chart]:
    found = {"rates": _rates(study), "mappings": _mappings(study), "time": _time(study)}
    return {name: figure for name, figure in found.items() if figure}


def write(figures: dict[str, Chart], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, figure in figures.items():
        for ending in ("svg", "pdf", "png"):
            figure.save(folder / f"{name}.{ending}")


def _point(name: str, series: str, row: Row | None, key: str) -> Row:
    """A missing row has a rate of 0."""
    value, low, high = (row[key + end] for end in ("", "_low", "_high")) if row else (0, None, None)
    names = {"name": one_line(name), "series": one_line(series)}
    return names | {"title": f"{names['name']}: {value}", "value": value, "low": low, "high": high}


def _intervals(rows: list[Row], title: str, subtitle: str, unit: str) -> Chart:
    # Where this machine has no font for Chinese, the layout would leave too little room for it.
    wide = (row["name"] for row in rows if "W" in map(east_asian_width, row["name"]))
    room = _FONT_SIZE * (max(map(len, wide), default=0) + 1)
    series = list(dict.fromkeys(row["series"] for row in rows))
    sizes = {"width": 400, "step": 14 + 10 * len(series), "room": room, "series": series}
    return Chart("intervals", rows=rows, title=title, subtitle=subtitle, unit=unit, **sizes)


def _largest(shown: int, study: "Study") -> str:
    return f"The {shown} largest of {len(study.groups):,} groups" * (shown < len(study.groups))


def _rates(study: "Study") -> Chart:
    groups = shown_groups(study)
    key, among = ("content_rate", "content ") if "content_rate" in groups[0] else ("rate", "")
    rows = [_point(row["group"], "The rate, with its 95% interval", row, key) for row in groups]
    return _intervals(rows, "Metaphors", _largest(len(rows), study), f"Per 1,000 {among}words")


def _mappings(study: "Study") -> Chart | None:
    """The commonest mappings, of the user's own topics if there are any, in the largest groups."""
    own = {topic.casefold() for topic in study.settings.topics}
    rows = [row for row in study.mappings if row["target"].casefold() in own] or study.mappings
    counts: Counter[str] = Counter()
    for row in rows:
        counts[row["mapping"]] += row["metaphors"]
    if not (names := [name for name, _ in counts.most_common(_MOST_MAPPINGS)]):
        return None
    largest = sorted(study.groups, key=lambda row: -row["words"])[:_MOST_SERIES]
    groups = [row["group"] for row in study.groups if any(row is each for each in largest)]
    found = {(row["group"], row["mapping"]): row for row in rows}
    points = [_point(n, g, found.get((g, n)), "rate") for n in names for g in groups]
    subtitle, unit = _largest(len(groups), study), f"{_UNIT}, with 95% intervals"
    return _intervals(points, "The commonest mappings", subtitle, unit)


def _time(study: "Study") -> Chart | None:
    """The overall rate, and the mappings with the clearest trends."""
    items = [line for line in study.trend_lines if line.row["kind"] != TOTAL]
    items.sort(key=lambda line: (not line.row["significant"], line.row["kind"] != MAPPING))
    if not (lines := [*study.trend_lines[:1], *items][:_MOST_PANELS]):
        return None
    rows = [row for line in lines for row in _panel(line)]
    names = {"title": "Metaphors over time", "subtitle": "", "unit": _UNIT}
    along = one_line(study.settings.time or "")
    return Chart("time", rows=rows, along=along, width=260, height=130, **names)


def _panel(line: Trend) -> Iterator[Row]:
    row = line.row
    name = f"All metaphors, among {row['item']}" if row["kind"] == TOTAL else item_name(row)
    panel = f"{one_line(name)}\n{ratio_of(row)}{'' if row['significant'] else ', not significant'}"
    times, metaphors, words = line.points.T
    distinct, bins = np.unique(times, return_inverse=True)
    if len(distinct) > _MOST_POINTS:
        bins = np.digitize(times, np.linspace(times.min(), times.max(), _MOST_POINTS // 2))
    bins = np.unique(bins, return_inverse=True)[1]
    sums = np.column_stack([np.bincount(bins, each) for each in (times * words, 1000 * metaphors)])
    for time, rate in with_none(sums / np.bincount(bins, words)[:, None]):
        yield {"panel": panel, "time": time, "rate": rate, "title": ""}
    for point in with_none(line.curve):
        keys = ("time", "rate", "low", "high")
        yield {"panel": panel, "isTrend": True, **dict(zip(keys, point, strict=True))}

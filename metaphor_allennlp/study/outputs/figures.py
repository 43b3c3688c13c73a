"""A study's figures, sized for a page of a paper."""

import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.study.outputs.summary import item_name, ratio_of, shown_groups
from metaphor_allennlp.study.statistics.intervals import Row
from metaphor_allennlp.study.statistics.items import MAPPING
from metaphor_allennlp.study.statistics.trends import TOTAL, Trend

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # A dollar sign in a group's name is a dollar sign.
    "svg.fonttype": "none",
    "svg.hashsalt": "metaphor",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_LONGEST_LABEL = 45
_WIDTH = 6.5  # Inches.
_COLOURS, _MARKERS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7"), "osD^"
_MOST_MAPPINGS, _MOST_PANELS, _MOST_POINTS = 12, 6, 100


@contextmanager
def _style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The SVG keeps such characters as text, and its viewer finds a font for them.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def figures_of(study: "Study") -> dict[str, Figure]:
    with _style():
        found = {"rates": _rates(study), "mappings": _mappings(study), "time": _time(study)}
    return {name: figure for name, figure in found.items() if figure}


def write(figures: dict[str, Figure], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with _style():
        for name, figure in figures.items():
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})
            figure.set_layout_engine("none")  # It is laid out now.
            figure.savefig(folder / f"{name}.png", dpi=300)


def _label(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LONGEST_LABEL else f"{line[: _LONGEST_LABEL - 1]}…"


def _dots(axes: Any, rows: list[Row | None], name: str, series: int = 0, shift: float = 0) -> Any:
    """Draw each row's rate and interval, from the top down. A missing row has a rate of 0."""
    rates, lows, highs = (
        np.array([row[key] if row else missing for row in rows], float)
        for key, missing in ((name, 0), (f"{name}_low", None), (f"{name}_high", None))
    )
    places, colour = np.arange(len(rows)) + shift, _COLOURS[series]
    axes.hlines(places, lows, highs, color=colour, linewidth=1)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    return axes.plot(rates, places, _MARKERS[series], color=colour, markersize=4, clip_on=False)[0]


def _rates(study: "Study") -> Figure:
    rows = shown_groups(study)
    figure = Figure((_WIDTH, 0.9 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    has_content = "content_rate" in rows[0]
    _dots(axes, list(rows), "content_rate" if has_content else "rate")
    axes.set_yticks(range(len(rows)), [_label(row["group"]) for row in rows])
    among = "content words" if has_content else "words"
    axes.set_xlabel(f"Metaphors in 1,000 {among}, with 95% intervals")
    return figure


def _mappings(study: "Study") -> Figure | None:
    """The commonest mappings, of the user's own topics if there are any, in the largest groups."""
    own = {topic.casefold() for topic in study.settings.topics}
    rows = [row for row in study.mappings if row["target"].casefold() in own] or study.mappings
    counts: Counter[str] = Counter()
    for row in rows:
        counts[row["mapping"]] += row["metaphors"]
    if not (names := [name for name, _ in counts.most_common(_MOST_MAPPINGS)]):
        return None
    largest = sorted(study.groups, key=lambda row: -row["words"])[: len(_COLOURS)]
    groups = [row["group"] for row in study.groups if any(row is each for each in largest)]
    found = {(row["group"], row["mapping"]): row for row in rows}
    figure = Figure((_WIDTH, 1.1 + len(names) * (0.15 + 0.1 * len(groups))), layout="constrained")
    axes, lines = figure.subplots(), []
    for series, group in enumerate(groups):
        shift = 0.7 * (series - (len(groups) - 1) / 2) / len(groups)
        lines.append(_dots(axes, [found.get((group, n)) for n in names], "rate", series, shift))
    axes.set_yticks(range(len(names)), list(map(_label, names)))
    axes.set_xlim(left=0)
    axes.set_xlabel("Metaphors in 1,000 words, with 95% intervals")
    if len(study.groups) > 1:
        title = f"The {len(groups)} largest groups" if len(study.groups) > len(groups) else None
        labels = list(map(_label, groups))
        figure.legend(lines, labels, loc="outside upper right", ncols=2, frameon=False, title=title)
    return figure


def _time(study: "Study") -> Figure | None:
    """The overall rate, and the mappings with the clearest trends."""
    items = [line for line in study.trend_lines if line.row["kind"] != TOTAL]
    items.sort(key=lambda line: (not line.row["significant"], line.row["kind"] != MAPPING))
    if not (lines := [*study.trend_lines[:1], *items][:_MOST_PANELS]):
        return None
    across = min(len(lines), 2)
    down = -(-len(lines) // across)
    figure = Figure((_WIDTH, 0.5 + 2 * down), layout="constrained")
    for place, line in enumerate(lines, 1):
        _panel(figure.add_subplot(down, across, place), line)
    figure.supylabel("Metaphors in 1,000 words", size="medium")
    figure.supxlabel("Year. The lines are fitted rates, with 95% intervals.", size="medium")
    return figure


def _panel(axes: Any, line: Trend) -> None:
    times, metaphors, words = line.points.T
    distinct, bins = np.unique(times, return_inverse=True)
    if len(distinct) > _MOST_POINTS:
        bins = np.digitize(times, np.linspace(times.min(), times.max(), _MOST_POINTS // 2))
    bins = np.unique(bins, return_inverse=True)[1]
    sizes = np.bincount(bins, words)
    middles, rates = (np.bincount(bins, each) / sizes for each in (times * words, 1000 * metaphors))
    areas = 4 + 16 * sizes / sizes.max()
    axes.scatter(middles, rates, areas, "#888888", linewidths=0, clip_on=False)
    years, fitted, low, high = line.curve.T
    axes.plot(years, fitted, color=_COLOURS[0])
    axes.fill_between(years, low, high, color=_COLOURS[0], alpha=0.18, linewidth=0)
    axes.set_ylim(0, 1.1 * max(rates.max(), fitted.max()))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.ticklabel_format(useOffset=False, style="plain")
    row = line.row
    name = f"All metaphors, among {row['item']}" if row["kind"] == TOTAL else item_name(row)
    verdict = "" if row["significant"] else ", not significant"
    axes.set_title(f"{_label(name)}\n{ratio_of(row)}{verdict}", size="small", loc="left")

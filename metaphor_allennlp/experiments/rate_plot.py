"""F1 against the learning rate, drawn as Kehat and Pustejovsky draw it."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from matplotlib.figure import Figure

from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.core.storage import written_whole

_NEIGHBOURS = 1  # The moving average takes in so many rates on each side.
_MOST_TICKS = 6


def moving_average(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Each rate with the mean of its score and its neighbours', however many seeds each has."""
    rates = sorted({rate for rate, _ in points})
    scores = [mean(score for rate, score in points if rate == each) for each in rates]
    near = (scores[max(0, n - _NEIGHBOURS) : n + _NEIGHBOURS + 1] for n in range(len(rates)))
    return list(zip(rates, map(mean, near), strict=True))


def draw(
    rows: list[dict[str, Any]], rate_key: str, path: Path, parts: Sequence[str] = ("dev", "test")
) -> None:
    """Draw a curve for each config and its other settings, in a panel for each `PART_f1`."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    panels = figure.subplots(1, len(parts), sharey=True)
    rates = sorted({float(row["settings"][rate_key]) for row in rows} - {0})  # A log has no 0.
    ticks = rates[:: 1 + len(rates) // _MOST_TICKS]
    for axes, part in zip(panels, parts, strict=True):
        curves = defaultdict(list)
        for row in rows:
            if row[f"{part}_f1"] is not None:
                others = (f"{k}={v}" for k, v in row["settings"].items() if k != rate_key)
                name = ", ".join([Path(row["config"]).stem, *others])
                curves[name].append((float(row["settings"][rate_key]), 100 * row[f"{part}_f1"]))
        lines = []
        for points in curves.values():
            lines += axes.plot(*zip(*moving_average(points), strict=True))
            axes.scatter(*zip(*points, strict=True), s=14, alpha=0.6, color=lines[-1].get_color())
        axes.set(xscale="log", xlabel="learning rate", ylabel="F1", title=part)
        axes.set_xticks(ticks, [f"{rate:g}" for rate in ticks])
        axes.minorticks_off()
        axes.label_outer()
        if lines and part == parts[0]:
            for text in axes.legend(lines, map(one_line, curves)).get_texts():
                text.set_parse_math(False)
    with written_whole(path) as whole:
        figure.savefig(whole, format="png", dpi=120)

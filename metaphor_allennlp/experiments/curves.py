"""A run's loss and F1 after each epoch, as a table and a figure in its folder."""

from pathlib import Path
from typing import Any

from metaphor_allennlp.core.evaluation.tables import write_table
from metaphor_allennlp.core.storage import read_json, written_whole

TABLE, FIGURE = "curves.csv", "curves.png"

_MEASURES = {"loss": "loss", "f1": "F1"}
_PARTS = {"training": "training", "validation": "dev"}
_MOST_TICKS = 8


def save(folder: Path) -> None:
    """Read AllenNLP's metrics for each epoch. Epochs count from 1 here."""
    paths = {int(p.stem.rpartition("_")[2]) + 1: p for p in folder.glob("metrics_epoch_*.json")}
    epochs = {epoch: read_json(paths[epoch]) for epoch in sorted(paths)}
    wanted = (f"{part}_{measure}" for measure in _MEASURES for part in _PARTS)
    names = [name for name in wanted if any(name in metrics for metrics in epochs.values())]
    if not names:
        return
    # An epoch that was recovered at its very end has no training metrics.
    columns = {name: [metrics.get(name) for metrics in epochs.values()] for name in names}
    rows = [dict.fromkeys(names) | metrics | {"epoch": epoch} for epoch, metrics in epochs.items()]
    write_table(folder / TABLE, ["epoch", *names], rows)
    _draw(list(epochs), columns, folder / FIGURE)


def _draw(epochs: list[int], columns: dict[str, list[Any]], path: Path) -> None:
    from matplotlib.figure import Figure  # A dry run, or one that fails, need not wait for this.

    measures = [measure for measure in _MEASURES if any(n.endswith(measure) for n in columns)]
    figure = Figure(figsize=(4.5 * len(measures), 3.5))
    panels = figure.subplots(1, len(measures), squeeze=False, gridspec_kw={"bottom": 0.15})[0]
    for axes, measure in zip(panels, measures, strict=True):
        for part, label in _PARTS.items():
            if values := columns.get(f"{part}_{measure}"):
                axes.plot(epochs, values, marker=".", label=label)
        ticks = epochs[:: 1 + len(epochs) // _MOST_TICKS]
        axes.set(xlabel="epoch", xticks=ticks)
        axes.set_title(_MEASURES[measure], y=1)
    panels[0].legend(loc="upper right")
    with written_whole(path) as whole:
        figure.savefig(whole, format="png")

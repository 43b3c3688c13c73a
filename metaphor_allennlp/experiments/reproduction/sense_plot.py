"""A word's basic against its contextual sensorimotor values, with a panel for each sentence."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.core.storage import written_whole


def draw(probes: list[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(5 * len(probes), 4), layout="constrained")
    panels = figure.subplots(1, len(probes), sharex=True, sharey=True, squeeze=False)[0]
    for axes, probe in zip(panels, probes, strict=True):
        places = -np.arange(len(probe["basic"]))
        for key, shift in (("basic", 0.2), ("contextual", -0.2)):
            axes.barh(places + shift, list(probe[key].values()), 0.4, label=key)
        axes.set_yticks(places, list(probe["basic"]))
        axes.set_xlabel("predicted strength")
        title = f"{one_line(probe['sentence'])}\n{one_line(probe['target'])}: {probe['score']:.2f}"
        axes.set_title(title, fontsize=10, parse_math=False)
    panels[0].legend()
    with written_whole(path) as whole:
        figure.savefig(whole, format="png", dpi=100)

"""A grid of overrides and seeds over some configs. Each point of the grid is a trial."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError, describe
from metaphor_allennlp.core.evaluation.scores import RATES
from metaphor_allennlp.core.evaluation.sweep_table import settings_of
from metaphor_allennlp.core.evaluation.systems import SWEEP
from metaphor_allennlp.core.evaluation.tables import write_table
from metaphor_allennlp.core.storage import check_format, format_stamp, read_json, write_json
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.experiments.cross_validation import cross_validate

TABLE = "table.csv"

_FORMAT = "sweep"
_LONGEST_NAME = 80
_SCORES = ("dev_f1", *(f"test_{rate}" for rate in RATES))

Row = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """`folds` holds the options of a cross-validation, and is None for a single run."""

    source: str
    settings: dict[str, Any]
    config: configs.Config
    folds: dict[str, Any] | None

    @property
    def digest(self) -> str:
        """Hash what is trained, so that a wider grid finds the trials of a narrower one."""
        content = json.dumps([self.config, self.folds], sort_keys=True).encode()
        return hashlib.sha256(content).hexdigest()[:10]

    def folder_in(self, sweep: Path) -> Path:
        """Find the trial's folder, or name a new one after its config, settings and seed."""
        seed = f"seed{self.config.get('pytorch_seed', '')}"
        name = "-".join([Path(self.source).stem, *settings_of(self.settings), seed])
        name = re.sub(r"[^\w.=-]+", "_", name, flags=re.ASCII)[:_LONGEST_NAME]
        return next(sweep.glob(f"*-{self.digest}"), sweep / f"{name}-{self.digest}")


def plan(
    sources: Sequence[str],
    grid: dict[str, Any],
    seeds: Sequence[int | None],
    overrides: configs.Config,
    folds: dict[str, Any] | None,
) -> list[Trial]:
    for key, values in grid.items():
        if not isinstance(values, list) or not values:
            raise MetaphorError(f"--grid: {key} needs a list of values, such as [0.001, 0.002]")
    trials = {}
    for source, values, seed in product(sources, product(*grid.values()), seeds):
        settings = dict(zip(grid, values, strict=True))
        config = configs.read_config(configs.find_config(source), overrides | settings, seed)
        trial = Trial(source, settings, config, folds)
        trials[trial.digest] = trial
    return list(trials.values())


def sweep(
    trials: Sequence[Trial], folder: Path, workers: Workers, report: Callable[[Row], None]
) -> list[Row]:
    """Runs the trials that `folder` does not hold yet. Returns a row for each trial."""
    summary = folder / SWEEP
    if summary.exists():
        check_format(read_json(summary), _FORMAT, folder)
    elif folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise MetaphorError(f"{folder}: is not empty; choose another folder")
    else:
        write_json(summary, format_stamp(_FORMAT) | {"trials": []})
    rows = []
    with runs.exclusive_use(folder):
        for row in workers.map(partial(_run, folder), trials):
            report(row)
            rows.append(row)
        write_json(summary, format_stamp(_FORMAT) | {"trials": rows})
        _write_table(folder / TABLE, rows)
    return rows


def _run(folder: Path, trial: Trial) -> Row:
    run = trial.folder_in(folder)
    row: Row = {"config": trial.source, "settings": trial.settings}
    row |= {"seed": trial.config.get("pytorch_seed"), "folder": run.name}
    try:
        if trial.folds is None:
            metrics = runs.train_or_resume(trial.config, run)
            found = metrics | {"dev_f1": metrics.get("best_validation_f1")}
        else:
            metrics = cross_validate(trial.config, run, **trial.folds)
            found = {f"test_{rate}": metrics[rate] for rate in RATES}
            found["dev_f1"] = sum(f["dev_f1"] for f in metrics["folds"]) / len(metrics["folds"])
    except Exception as error:  # Whatever stops one trial must not stop the rest.
        return row | dict.fromkeys(_SCORES) | {"error": describe(error)}
    return row | {key: found.get(key) for key in _SCORES} | {"error": None}


def _write_table(path: Path, rows: list[Row]) -> None:
    def cell(value: Any) -> Any:
        return json.dumps(value) if isinstance(value, list | dict) else value

    settings = list(rows[0]["settings"])
    rest = [name for name in ("seed", *_SCORES, "folder", "error") if name not in settings]
    flat = (row | {key: cell(value) for key, value in row["settings"].items()} for row in rows)
    write_table(path, ["config", *settings, *rest], flat)

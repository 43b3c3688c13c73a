"""`allennlp sweep`."""

import argparse
from pathlib import Path
from statistics import mean

from metaphor_allennlp.commands import session
from metaphor_allennlp.core.corpora.folds import SCHEMES
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.sweep_table import by_system
from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.core.text.folders import expanded
from metaphor_allennlp.experiments import configs, rate_plot, sweeps

_PLOT = "rates.png"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp sweep",
        description="Train configs over a grid of overrides and seeds. Run it again to resume.",
    )
    add = parser.add_argument
    add("configs", nargs="+", metavar="CONFIG", help="Jsonnet configs")
    add("-s", "--serialization-dir", required=True, help="the folder for the trials")
    add("--grid", default="", help="such as '{learning_rate: [0.001, 0.002]}'")
    add("--seeds", nargs="+", type=int, default=[None], help="default: each config's own")
    add("--folds", choices=SCHEMES, help="make each trial a cross-validation with these folds")
    add("-o", "--overrides", default="", help="for every trial, as for `allennlp train`")
    add("--scheduler", help="the address of a Dask scheduler (default: run here)")
    session.add_set(parser)
    session.add_include_package(parser)
    args = parser.parse_args(arguments)
    session.start(args)

    grid = configs.parse_overrides(args.grid, option="--grid")
    folds = {"scheme": args.folds} if args.folds else None
    overrides = configs.parse_overrides(args.overrides, args.set)
    trials = sweeps.plan(list(expanded(args.configs)), grid, args.seeds, overrides, folds)
    folder = Path(args.serialization_dir).expanduser()
    rows = sweeps.sweep(trials, folder, session.workers(args), _print_trial)

    finished = [row for row in rows if row["dev_f1"] is not None]
    if systems := by_system(finished):
        means = {name: mean(row["dev_f1"] for row in own) for name, own in systems.items()}
        best = max(means, key=means.__getitem__)
        seeds = f", the mean of {count} seeds" if (count := len(systems[best])) > 1 else ""
        print(f"\nBest on dev: {one_line(best)}, with dev_f1 {means[best]:.3f}{seeds}")
    print(f"Saved {folder / sweeps.TABLE}. For each system's scores: allennlp compare {folder}")
    rate_key = next((key for key in grid if key.endswith((".lr", "learning_rate"))), None)
    if rate_key and finished:
        rate_plot.draw(finished, rate_key, folder / _PLOT)
        print(f"Saved {folder / _PLOT}")
    if failed := sum(row["error"] is not None for row in rows):
        raise MetaphorError(f"{failed} of {len(rows)} trials failed; the table has the causes")


def _print_trial(row: sweeps.Row) -> None:
    found = (f"{key} {row[key]:.3f}" for key in ("dev_f1", "test_f1") if row[key] is not None)
    outcome = f"failed: {row['error']}" if row["error"] else ", ".join(found)
    print(one_line(f"{row['folder']}: {outcome}"), flush=True)

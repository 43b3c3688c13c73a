"""`allennlp cross-validate`."""

import argparse
from pathlib import Path
from typing import Any

from metaphor_allennlp.commands import session
from metaphor_allennlp.core.corpora.folds import SCHEMES
from metaphor_allennlp.core.evaluation.scores import RATES
from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.experiments.cross_validation import cross_validate, repeated
from metaphor_allennlp.shipping.packing.faults import config_faults


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp cross-validate",
        description="Train and score a config on ten folds. Run it again to resume.",
    )
    parser.add_argument("config", help="a Jsonnet config")
    parser.add_argument("-s", "--serialization-dir", required=True, help="the folder for the runs")
    parser.add_argument("--data", help="a file or data name (default: what the config trains on)")
    parser.add_argument(
        "--folds",
        choices=SCHEMES,
        help="default: gao for mohx, trofi and sample, and random for other data",
    )
    parser.add_argument("--fold-seed", type=int, default=0, help="for random and lemma folds")
    parser.add_argument("--seed", type=int, help="sets AllenNLP's three seeds")
    parser.add_argument("-o", "--overrides", default="", help="as for `allennlp train`")
    parser.add_argument("--repeats", type=int, default=1, help="draw the folds so many times")
    parser.add_argument("--scheduler", help="the address of a Dask scheduler (default: run here)")
    session.add_set(parser)
    session.add_include_package(parser)
    args = parser.parse_args(arguments)
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    session.start(args)

    overrides = configs.parse_overrides(args.overrides, args.set)
    config = configs.read_config(configs.find_config(args.config), overrides, args.seed)
    folder = Path(args.serialization_dir).expanduser()
    options = {"data": args.data, "scheme": args.folds, "fold_seed": args.fold_seed}
    options |= {"report": _print_fold, "workers": session.workers(args)}
    with config_faults(args.config):
        if args.repeats == 1:
            metrics, parts = cross_validate(config, folder, **options), "folds"
        else:
            metrics, parts = repeated(config, folder, args.repeats, **options), "repeats"

    print(
        f"\n{metrics['data']}, {metrics['scheme']} folds; mean and standard deviation over {parts}"
    )
    print(f"Epoch chosen on dev:\n  {_means(metrics)}")
    if args.repeats > 1:
        print(f"  f1 from {metrics['f1_lowest']:.3f} to {metrics['f1_highest']:.3f}")
    for name, found in metrics.get("by_seen", {}).items():
        print(f"  {name} in training: f1 {found['f1']:.3f} ({found['count']:,} words, pooled)")
    print(f"The literature's protocol (best epoch on test):\n  {_means(metrics['literature'])}")
    print(f"Saved {folder / runs.METRICS}")


def _print_fold(chosen: dict[str, Any], best: dict[str, Any]) -> None:
    rates = ", ".join(f"{name} {chosen[name]:.3f}" for name in RATES)
    print(
        f"fold {chosen['fold']}: {rates} (literature's protocol: f1 {best['f1']:.3f})", flush=True
    )


def _means(metrics: dict[str, Any]) -> str:
    return ", ".join(f"{name} {metrics[name]:.3f} ± {metrics[f'{name}_std']:.3f}" for name in RATES)

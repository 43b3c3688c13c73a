"""`allennlp train`: AllenNLP's command, with a default run folder and a summary."""

import sys
from itertools import takewhile
from pathlib import Path
from typing import Any

from metaphor_allennlp.commands import session
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.errors import DataUnavailableError, MetaphorError
from metaphor_allennlp.core.evaluation.scores import RATES
from metaphor_allennlp.core.evaluation.systems import PREDICTIONS
from metaphor_allennlp.detection.engines.model_files import ARCHIVE
from metaphor_allennlp.experiments import configs, curves, runs
from metaphor_allennlp.shipping.packing.faults import config_faults
from metaphor_allennlp.training import corrections

_MAIN_JOB = "bilstm_ve.jsonnet"
_SAMPLE_NOTE = (
    "MOH-X is not available, so this run uses the package's small model-labelled sample. "
    "Its scores are not MOH-X scores."
)


def main(arguments: list[str]) -> None:
    parser = session.stock_parser("train")
    folder_option = parser._option_string_actions["-s"]
    folder_option.required = False
    folder_option.help = "the run folder (default: a new one under runs/, named after the config)"
    parser.add_argument("--seed", type=int, help="sets AllenNLP's three seeds")
    args = parser.parse_args(arguments)
    session.start(args)

    path = configs.find_config(args.param_path)
    overrides = configs.parse_overrides(args.overrides, args.set)
    config = configs.read_config(path, overrides, args.seed)
    note = _fall_back_to_sample(config) if _names_no_data(path, config, overrides) else None
    if args.serialization_dir:
        folder = Path(args.serialization_dir).expanduser()
        _make_room(folder, args.recover, args.force)
    elif args.force:
        parser.error("--force needs -s, the folder to overwrite")
    else:
        folder = _latest_folder(path.stem) if args.recover else runs.claim_folder(path.stem)

    with config_faults(args.param_path):
        metrics = runs.train(
            config,
            folder,
            args.recover,
            note,
            node_rank=args.node_rank,
            include_package=args.include_package,
            dry_run=args.dry_run,
            file_friendly_logging=args.file_friendly_logging,
        )
    print(f"{args.param_path} builds." if args.dry_run else _summary(metrics, folder))


def _names_no_data(path: Path, config: configs.Config, overrides: configs.Config) -> bool:
    """Whether this is the main job as shipped, for which the user chose no data."""
    return (
        path.name == _MAIN_JOB
        and path.read_bytes() == (configs.SHIPPED / _MAIN_JOB).read_bytes()
        and "data" not in overrides
        and all(
            key not in overrides and config.get(key) == f"mohx/fold0/{part}"
            for part, key in configs.DATA_KEYS.items()
        )
    )


def _fall_back_to_sample(config: configs.Config) -> str | None:
    try:
        read_sentences(config["train_data_path"])
    except DataUnavailableError as error:
        print(f"{error}.\n{_SAMPLE_NOTE}", file=sys.stderr)
        config.update({key: f"sample/{part}" for part, key in configs.DATA_KEYS.items()})
        return _SAMPLE_NOTE
    return None


def _make_room(folder: Path, recover: bool, force: bool) -> None:
    is_run = (folder / "config.json").exists() and (folder / "meta.json").exists()
    if recover and force:
        raise MetaphorError("give --recover or --force, not both")
    if recover and not (folder / "config.json").exists():
        raise MetaphorError(f"{folder}: holds no run to recover")
    if recover or not runs.contents(folder):
        return
    if not is_run:
        raise MetaphorError(f"{folder}: is not empty, and is not a run folder; choose another")
    if not force:
        raise MetaphorError(
            f"{folder}: already holds a run; --recover continues it, and --force overwrites it"
        )
    with runs.exclusive_use(folder):
        runs.clear(folder)


def _latest_folder(name: str) -> Path:
    existing = list(takewhile(Path.exists, runs.run_folders(name)))
    if not existing:
        raise MetaphorError(f"runs/{name}: holds no run to recover; give its folder with -s")
    return existing[-1]


def _summary(metrics: dict[str, Any], folder: Path) -> str:
    lines = []
    for part, prefix in (("dev", "best_validation_"), ("test", "test_")):
        shown = [
            f"{name} {metrics[prefix + name]:.3f}"
            for name in (*RATES, "pearson_mean", "pearson_by_word")
            if prefix + name in metrics
        ]
        if shown:
            count = f" ({metrics[prefix + 'count']:,} words)" if prefix + "count" in metrics else ""
            lines.append(f"{metrics['data'][part]}: {', '.join(shown)}{count}")
    if corrections.KEY in metrics:
        lines += corrections.summary(metrics[corrections.KEY])
    others = (runs.METRICS, PREDICTIONS, curves.FIGURE)
    saved = ", ".join(name for name in others if (folder / name).exists())
    lines.append(f"Saved {folder / ARCHIVE}, and beside it {saved}")
    return "\n".join([*lines, metrics["note"]] if "note" in metrics else lines)

"""Ten runs of one config, one for each fold."""

import copy
import hashlib
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.corpora import folds
from metaphor_allennlp.core.corpora.formats import write_json_lines
from metaphor_allennlp.core.corpora.named import FOLDED, read_sentences
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation import scores
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.storage import check_format, format_stamp, read_json, write_json
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.experiments import fold_predictions, runs
from metaphor_allennlp.experiments.configs import DATA_KEYS, Config, pretrained_inputs
from metaphor_allennlp.training import epoch_scores

_FORMAT = "cross-validation"
_REPEATED = "repeated-cross-validation"
_PLAN = "plan.json"


def cross_validate(
    config: Config,
    folder: Path,
    data: str | None = None,
    scheme: str | None = None,
    fold_seed: int = 0,
    report: Callable[[dict[str, Any], dict[str, Any]], None] | None = None,
    workers: Workers | None = None,
) -> dict[str, Any]:
    """Run the folds that `folder` does not hold yet. Returns what is written to metrics.json.

    `data` defaults to the set that the config trains on. `report` gets each fold's scores, by the
    honest protocol and by the literature's.
    """
    data = data or _whole_set(config)
    corpus = data.lower() if data.lower() in FOLDED and not Path(data).is_file() else None
    scheme = scheme or ("gao" if corpus else "random")
    if scheme == "gao" and not corpus:
        raise MetaphorError(f"{data}: Gao's folds exist for {', '.join(FOLDED)}; use random folds")
    rows = read_sentences(data)
    if any(target.label is None for row in rows for target in row.targets):
        raise MetaphorError(f"{data}: every target needs a label; name that column `label`")
    try:
        numbers = folds.make_folds(rows, scheme, fold_seed)
    except MetaphorError as error:
        raise MetaphorError(f"{data}: {error}") from error
    plan = {"config": config, "data_sha256": _digest(rows), "rows": numbers}
    _check_folder(folder, plan)

    honest, literature = [], []
    with runs.exclusive_use(folder):
        write_json(folder / _PLAN, format_stamp(_FORMAT) | plan)
        run_fold = partial(
            _run_fold, config, folder, rows, numbers, corpus if scheme == "gao" else None
        )
        for chosen, best in (workers or Workers()).map(run_fold, range(folds.FOLD_COUNT)):
            honest.append(chosen)
            literature.append(best)
            if report:
                report(chosen, best)
        fold_runs = [folder / f"fold{fold}" for fold in range(folds.FOLD_COUNT)]
        by_seen = fold_predictions.pool(folder, fold_runs, rows, numbers)

    metrics = {
        **format_stamp(_FORMAT),
        "data": data,
        "scheme": scheme,
        "pretrained": pretrained_inputs(config),
        "protocol": "each fold's epoch is chosen on its dev rows",
        **scores.over_folds(honest),
        "by_seen": by_seen,
        "literature": {
            "protocol": "each fold's best epoch on its own test rows, which flatters",
            **scores.over_folds(literature),
        },
    }
    write_json(folder / runs.METRICS, metrics)
    return metrics


def repeated(
    config: Config, folder: Path, repeats: int, scheme: str | None, fold_seed: int, **options: Any
) -> dict[str, Any]:
    """A cross-validation for each of `repeats` fold seeds, which count up from `fold_seed`."""
    if scheme == "gao":
        raise MetaphorError("Gao's folds are always the same; repeat random or lemma folds")
    if any(not path.name.startswith((".", "repeat")) for path in folder.glob("*")):
        if (folder / _PLAN).exists() or not (folder / runs.METRICS).exists():
            raise MetaphorError(f"{folder}: is not empty; choose another folder")
        check_format(read_json(folder / runs.METRICS), _REPEATED, folder)
    found = [
        cross_validate(
            config, folder / f"repeat{seed}", scheme=scheme or "random", fold_seed=seed, **options
        )
        for seed in range(fold_seed, fold_seed + repeats)
    ]
    metrics = {
        **format_stamp(_REPEATED),
        **{key: found[0][key] for key in ("data", "scheme", "pretrained", "protocol")},
        **scores.over_repeats(found),
        "literature": {
            "protocol": found[0]["literature"]["protocol"],
            **scores.over_repeats([each["literature"] for each in found]),
        },
    }
    write_json(folder / runs.METRICS, metrics)
    return metrics


def _whole_set(config: Config) -> str:
    train = str(config.get(DATA_KEYS["train"]))
    named = re.fullmatch(rf"({'|'.join(FOLDED)})(/fold\d)?/train", train)
    return named[1] if named and not Path(train).is_file() else train


def _digest(rows: list[Sentence]) -> str:
    content = [(row.words, [(t.index, t.label) for t in row.targets]) for row in rows]
    return hashlib.sha256(ascii(content).encode()).hexdigest()


def _check_folder(folder: Path, plan: dict[str, Any]) -> None:
    if (folder / _PLAN).exists():
        stored = read_json(folder / _PLAN)
        check_format(stored, _FORMAT, folder)
        names = {"config": "another config", "data_sha256": "other data", "rows": "other folds"}
        changed = [name for key, name in names.items() if stored[key] != plan[key]]
        if changed and any(folder.glob("fold*")):
            raise MetaphorError(
                f"{folder}: holds a cross-validation with {changed[0]}; choose another folder"
            )
    elif folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise MetaphorError(f"{folder}: is not empty; choose another folder")


def _run_fold(
    config: Config,
    folder: Path,
    rows: list[Sentence],
    numbers: list[list[int]],
    corpus: str | None,
    fold: int,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Train and score one fold. `corpus` is the named set, if these are its own folds."""
    run = folder / f"fold{fold}"
    if not runs.is_finished(run):
        paths = {part: f"{corpus}/fold{fold}/{part}" for part in folds.PARTS}
        for part in () if corpus else folds.PARTS:
            path = (folder / "data" / f"fold{fold}-{part}.jsonl").resolve()
            write_json_lines(folds.select(rows, numbers, fold, part), path)
            paths[part] = str(path)
        _train_fold(config, paths, run)
    return _fold_scores(fold, run)


def _train_fold(config: Config, paths: dict[str, str], run: Path) -> None:
    config = copy.deepcopy(config) | {DATA_KEYS[part]: path for part, path in paths.items()}
    config["evaluate_on_test"] = True
    recorder = {
        "type": "epoch_scores",
        "dataset_reader": config.get("validation_dataset_reader", config.get("dataset_reader")),
        "data_loader": config.get("validation_data_loader", config.get("data_loader")),
        "data_path": paths["test"],
    }
    trainer = config.setdefault("trainer", {})
    trainer["callbacks"] = [*(trainer.get("callbacks") or []), copy.deepcopy(recorder)]
    runs.train_or_resume(config, run)


def _fold_scores(fold: int, run: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    metrics = read_json(run / runs.METRICS)
    if "test_f1" not in metrics:
        raise MetaphorError(f"{run}: this model reports no F1, so its folds cannot be summed up")
    chosen = {key: metrics[f"test_{key}"] for key in scores.KEYS}
    chosen["dev_f1"] = metrics["best_validation_f1"]
    best = max(read_json(run / epoch_scores.FILE_NAME), key=lambda epoch: epoch["f1"])
    return (
        {"fold": fold, "epoch": metrics["best_epoch"], **chosen},
        {"fold": fold, **{key: best[key] for key in ("epoch", *scores.KEYS)}},
    )

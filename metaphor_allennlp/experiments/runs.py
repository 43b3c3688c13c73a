"""One training run, in a folder of its own."""

import copy
import itertools
import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
from allennlp.commands import train as stock
from allennlp.common import Params

from metaphor_allennlp.compat import scoped
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import format_stamp, read_json, write_json
from metaphor_allennlp.detection.engines.model_files import ARCHIVE
from metaphor_allennlp.experiments import curves, distributed
from metaphor_allennlp.experiments.configs import DATA_KEYS, Config, pretrained_inputs
from metaphor_allennlp.experiments.held_out import LabelRecorder
from metaphor_allennlp.models.stock_tagger import with_our_scores
from metaphor_allennlp.shipping.continuing import in_pretrained_shape
from metaphor_allennlp.shipping.packing.archives import FORMAT_FILE, write_archive
from metaphor_allennlp.shipping.packing.untrusted import require_tar_filters

METRICS = "metrics.json"

_LOCK = ".lock"


def run_folders(name: str) -> Iterator[Path]:
    yield Path("runs", name)
    yield from (Path("runs", f"{name}-{number}") for number in itertools.count(2))


def claim_folder(name: str) -> Path:
    """Make the first of runs/NAME, runs/NAME-2, ... that does not exist yet."""
    folders = run_folders(name)
    while True:
        folder = next(folders)
        folder.parent.mkdir(exist_ok=True)
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder


@contextmanager
def exclusive_use(folder: Path) -> Iterator[Any]:
    """Keep a second process out of the folder. The lock ends with the process that holds it."""
    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(blocking=False)
    except filelock.Timeout as error:
        raise MetaphorError(f"{folder}: another run is using this folder") from error
    with lock as held:
        yield held


def is_finished(folder: Path) -> bool:
    """Tell whether a run has ended: its last step adds the format stamp to the metrics."""
    try:
        return "format_version" in read_json(folder / METRICS)
    except (FileNotFoundError, MetaphorError):
        return False


def contents(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.name != _LOCK]


def clear(folder: Path) -> None:
    """Empty a folder that this process holds. The lock stays, as Windows would not let it go."""
    for path in contents(folder):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def train(
    config: Config, folder: Path, recover: bool = False, note: str | None = None, **options: Any
) -> dict[str, Any]:
    """Run AllenNLP's training with `options`, and return what is written to metrics.json."""
    with _held(folder):
        return _train(config, folder, recover, note, **options)


def train_or_resume(config: Config, folder: Path) -> dict[str, Any]:
    """Train in a folder that belongs to this config, going on from any checkpoint there."""
    with _held(folder):
        started = is_finished(folder) or any(folder.glob("*.th"))
        if not started:
            clear(folder)
        return _train(config, folder, started)


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    """Lock a run's folder, and delete it if the run fails while it is still empty."""
    with exclusive_use(folder) as lock:
        try:
            yield
        except Exception:
            if not contents(folder):
                lock.release()
                shutil.rmtree(folder, ignore_errors=True)
            raise


@contextmanager
def _log_closed_after(folder: Path) -> Iterator[None]:
    """Close the out.log that AllenNLP leaves open, since Windows cannot move an open file."""
    try:
        yield
    finally:
        for logger in (logging.getLogger(), logging.getLogger("tqdm")):
            files = (each for each in logger.handlers if isinstance(each, logging.FileHandler))
            for handler in list(files):
                if Path(handler.baseFilename).parent.resolve() == folder.resolve():
                    logger.removeHandler(handler)
                    with suppress(OSError):  # The disk may be full.
                        handler.close()
            if not logger.handlers:  # Else Python would print the warnings that follow.
                logger.addHandler(logging.NullHandler())


def _train(
    config: Config, folder: Path, recover: bool, note: str | None = None, **options: Any
) -> dict[str, Any]:
    require_tar_filters()  # Now, and not when the finished run is archived.
    config = with_our_scores(in_pretrained_shape(config))
    params = Params(copy.deepcopy(config))
    if recover:
        _refuse_another_config(params, folder)
    elif contents(folder):
        raise MetaphorError(f"{folder}: is not empty; choose another folder")
    if is_finished(folder):
        return read_json(folder / METRICS)
    recorder = LabelRecorder()
    try:
        write_json(folder / "config.json", config)
        write_json(folder / FORMAT_FILE, format_stamp("model"))
        with (
            _log_closed_after(folder),
            scoped.archives_written_by(write_archive),
            scoped.evaluation_wrapped_in(recorder.evaluate),
        ):
            train_model = distributed.train_model if "distributed" in config else stock.train_model
            train_model(params, folder, recover=True, **options)
    except Exception:
        if not recover and not any(folder.glob("*.th")):
            with suppress(OSError):  # It must not hide the cause.
                clear(folder)
        raise
    if not (folder / ARCHIVE).exists():  # A dry run.
        return {}
    if test := config.get(DATA_KEYS["test"]):
        recorder.save(test, folder)
    curves.save(folder)
    metrics = read_json(folder / METRICS) | format_stamp("model")
    metrics["data"] = {part: config[key] for part, key in DATA_KEYS.items() if config.get(key)}
    metrics["pretrained"] = pretrained_inputs(config)
    write_json(folder / METRICS, metrics | ({"note": note} if note else {}))
    for checkpoint in () if _keeps_checkpoints(config) else folder.glob("*_state_e*.th"):
        checkpoint.unlink()
    return read_json(folder / METRICS)


def _keeps_checkpoints(config: Config) -> bool:
    """Tell whether the config asks for more checkpoints than the one that `--recover` needs."""
    settings = config.get("trainer", {}).get("checkpointer") or {}
    by_count, by_age = (f"keep_most_recent_by_{key}" for key in ("count", "age"))
    return settings.get(by_count, 1) not in (0, 1) or settings.get(by_age) is not None


def _refuse_another_config(params: Params, folder: Path) -> None:
    stored, given = Params(read_json(folder / "config.json")).as_flat_dict(), params.as_flat_dict()
    changes = [
        f"{key} was {json.dumps(stored.get(key))}, and is now {json.dumps(given.get(key))}"
        for key in sorted(stored | given)
        if stored.get(key) != given.get(key)
    ]
    if changes:
        raise MetaphorError(f"{folder}: was started with another config: {'; '.join(changes[:5])}")

"""The files that a MODEL argument stands for."""

import hashlib
from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.detection.engines import hub_models

ARCHIVE = "model.tar.gz"
PACKED = ".safetensors"
MULTILINGUAL = "multilingual"
SHIPPED = ("mini", "base", "large", MULTILINGUAL)


def locate(model: str | Path) -> Path:
    """Find a model: `base` is shipped, `./base` is a path, and `owner/name` may be on the hub."""
    if isinstance(model, str) and hub_models.is_hub_name(model):
        return hub_models.fetch(model)
    return RESOURCES / f"{model}{PACKED}" if model in SHIPPED else Path(model).expanduser()


def is_packed(model: str | Path) -> bool:
    return locate(model).suffix == PACKED and not locate(model).is_dir()


def files_of(model: str | Path) -> list[Path]:
    """List a model's files, which no output may replace."""
    path = locate(model)
    names = (ARCHIVE, "weights.th", "best.th", "config.json", "format.json", "metrics.json")
    return [*(path / n for n in names), *path.glob("vocabulary/*")] if path.is_dir() else [path]


def loose_weights(model: str | Path) -> Path | None:
    """The weights of a run folder or an unpacked archive, which are read in place."""
    found = (locate(model) / name for name in ("weights.th", "best.th"))
    return next((path for path in found if path.is_file()), None)


def model_file(model: str | Path) -> Path:
    """The one file that holds the model: a run folder's is its archive."""
    path = locate(model)
    if not path.exists():
        raise MetaphorError(
            f"{model}: no such run folder or model archive; "
            f"the shipped models are {', '.join(SHIPPED)}"
        )
    if path.is_dir() and not (path / ARCHIVE).exists():
        raise MetaphorError(f"{model}: this folder holds no trained model")
    return path / ARCHIVE if path.is_dir() else path


def digest(model: str | Path) -> str:
    """The SHA-256 of the files that the model is read from."""
    weights = loose_weights(model)
    files = [weights, *weights.parent.glob("config.json")] if weights else [model_file(model)]
    total = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: total)
    return total.hexdigest()

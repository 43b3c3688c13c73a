"""Trained regressors as a small file: NumPy arrays, with each weight matrix in 8 bits."""

import json
import zipfile
import zlib
from pathlib import Path

import numpy

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import RESOURCES, check_format, format_stamp, written_whole

SHIPPED = ("bert-layer0", "roberta-last")

_FORMAT = "regressors"
_SCALE = ".scale"


def save(arrays: dict[str, numpy.ndarray], path: Path, trained_on: list[str]) -> None:
    """Arrays named `weights.*` are (regressors, inputs, outputs), and get a scale an output."""
    stored = {"about": numpy.array(json.dumps(format_stamp(_FORMAT) | {"trained_on": trained_on}))}
    for name, array in arrays.items():
        stored[name] = array
        if name.startswith("weights."):
            scale = numpy.abs(array).max(axis=1, keepdims=True).clip(min=1e-12) / 127
            stored[name], stored[name + _SCALE] = (array / scale).round().astype("int8"), scale
    with written_whole(path) as partial, partial.open("wb") as file:
        numpy.savez_compressed(file, allow_pickle=False, **stored)


def load(name: str) -> dict[str, numpy.ndarray]:
    """The arrays of a shipped set, or of a file from `allennlp export-regressors`."""
    path = RESOURCES / f"regressors-{name}.npz" if name in SHIPPED else Path(name).expanduser()
    if not path.is_file():
        raise MetaphorError(
            f"{name}: no such file; the shipped regressors are {', '.join(SHIPPED)}"
        )
    try:
        with numpy.load(path, allow_pickle=False) as file:
            stored = dict(file)
        about = json.loads(str(stored.pop("about")))
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise MetaphorError(f"{name}: not a file from `allennlp export-regressors`") from error
    check_format(about, _FORMAT, name)
    return {
        key: array * stored.get(key + _SCALE, 1)
        for key, array in stored.items()
        if not key.endswith(_SCALE)
    }

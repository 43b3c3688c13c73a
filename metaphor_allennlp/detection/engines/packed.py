"""A trained model as one small safetensors file: its config, and its weights in float16.

Regressors that ship with the package are stored by name, as a frozen encoder is.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy
import safetensors
import safetensors.numpy

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.lexicons import regressor_weights
from metaphor_allennlp.core.storage import check_format, format_stamp, written_whole
from metaphor_allennlp.detection.engines.model_files import SHIPPED, digest, locate

_FORMAT = "packed-model"
_RANGES, _CHECK = "ranges.", "check."

Arrays = dict[str, numpy.ndarray]


@dataclass(frozen=True)
class Check:
    """A few sentences, and what each head gives for their words in float32."""

    sentences: list[list[str]]
    outputs: Arrays


@dataclass(frozen=True)
class PackedModel:
    """A model's config and weights, with what the fast engine needs to build it.

    `ranges` are those of the encoders' activations, for int8. Version 1 has none. `origin` is the
    SHA-256 of the file from which this one was exported, if that was packed too. `check` is what a
    build of the model must reproduce. Versions 1 and 2 have none.
    """

    config: dict[str, Any]
    weights: Arrays
    ranges: Arrays = field(default_factory=dict)
    origin: str | None = None
    check: Check | None = None


def _regressors(name: str, prefix: str) -> Arrays:
    return {f"{prefix}.{key}": array for key, array in regressor_weights.load(name).items()}


def save(model: PackedModel, path: Path) -> None:
    arrays, by_name = dict(model.weights), {}
    for prefix in [key.removesuffix(".weights.0") for key in arrays if key.endswith(".weights.0")]:
        for name in regressor_weights.SHIPPED:
            shipped = _regressors(name, prefix)
            if all(numpy.array_equal(arrays.get(key, ()), each) for key, each in shipped.items()):
                by_name[prefix] = name
                arrays = {key: each for key, each in arrays.items() if key not in shipped}
    arrays |= {_RANGES + key: each for key, each in model.ranges.items()}
    about: dict[str, Any] = {"config": model.config, "regressors": by_name, "origin": model.origin}
    if model.check:
        arrays |= {_CHECK + key: each for key, each in model.check.outputs.items()}
        about["check_sentences"] = model.check.sentences
    halves = {
        k: a.astype("float16", order="C") if a.dtype.kind == "f" else a for k, a in arrays.items()
    }
    metadata = {"about": json.dumps(format_stamp(_FORMAT) | about)}
    with written_whole(path) as partial:
        partial.write_bytes(safetensors.numpy.save(halves, metadata))


def load(model: str | Path) -> PackedModel:
    if not locate(model).is_file():
        raise MetaphorError(f"{model}: no such file; the shipped models are {', '.join(SHIPPED)}")
    try:
        with safetensors.safe_open(locate(model), "numpy") as file:
            about = json.loads(file.metadata()["about"])
        check_format(about, _FORMAT, model)
        config, by_name = dict(about["config"]), dict(about["regressors"])
        sentences = [list(map(str, words)) for words in about.get("check_sentences", ())]
        weights = safetensors.numpy.load_file(locate(model))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise MetaphorError(
            f"{model}: not a file from `allennlp export-model`, or only part of one"
        ) from error
    ranges, outputs = _take(weights, _RANGES), _take(weights, _CHECK)
    check = Check(sentences, outputs) if sentences else None
    for prefix, name in by_name.items():
        weights |= _regressors(name, prefix)
    return PackedModel(config, weights, ranges, about.get("origin"), check)


def _take(arrays: Arrays, prefix: str) -> Arrays:
    """Removes the arrays whose names have the prefix, and returns them without it."""
    return {k.removeprefix(prefix): arrays.pop(k) for k in list(arrays) if k.startswith(prefix)}


def checksum(model: str | Path) -> str:
    """The checksum that identifies a packed model's weights. Exporting it again keeps it."""
    return load(model).origin or digest(model)

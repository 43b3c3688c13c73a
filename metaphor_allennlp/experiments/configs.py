"""Finds and evaluates Jsonnet configs."""

import json
import os
import re
from pathlib import Path
from typing import Any

import _jsonnet
from allennlp.common.params import with_overrides

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.text.decoding import read_text

Config = dict[str, Any]

DATA_KEYS = {"train": "train_data_path", "dev": "validation_data_path", "test": "test_data_path"}

_PACKAGE = Path(__file__).parent.parent
_IN_WHEEL = _PACKAGE / "training_config"
SHIPPED = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "training_config"


def find_config(name: str) -> Path:
    """Find a config file. A path under `training_config/` also works outside a checkout."""
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.parts[:1] != ("training_config",) or ".." in path.parts:
        raise MetaphorError(f"{name}: no such config file")
    found = SHIPPED.joinpath(*path.parts[1:])
    if not found.is_file():
        folder = found.parent if found.parent.is_dir() else SHIPPED
        shipped = ", ".join(sorted(config.stem for config in folder.glob("*.jsonnet")))
        raise MetaphorError(f"{name}: no such config file; the shipped ones are {shipped}")
    return found


def parse_overrides(overrides: str, option: str = "--overrides") -> Config:
    return _evaluate(option, overrides) if overrides.strip() else {}


def read_config(path: Path, overrides: Config | None = None, seed: int | None = None) -> Config:
    """A user's config can import the shipped ones from anywhere, as `training_config/...`."""
    config = _evaluate(str(path), read_text(path))
    if seed is not None:
        config = seeded(config, seed)
    try:
        return with_overrides(config, overrides or {})
    except ValueError as error:
        raise MetaphorError(f"--overrides do not fit {path}: {error}") from error


def seeded(config: Config, seed: int) -> Config:
    return config | dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)


def pretrained_inputs(config: Any) -> list[str]:
    """The encoders and lexicon files that a config names."""
    found: list[str] = []
    for key, value in config.items() if isinstance(config, dict) else ():
        if key in ("model_name", "pretrained_file") and value:
            found += [value] if isinstance(value, str) else value
        found += pretrained_inputs(value)
    return sorted(set(found))


def _evaluate(source: str, code: str) -> Config:
    # As in AllenNLP, std.extVar reads the environment.
    environment = {k: v for k, v in os.environ.items() if not re.search("[\ud800-\udfff]", k + v)}
    folders = [str(SHIPPED), str(SHIPPED.parent)]
    try:
        result = _jsonnet.evaluate_snippet(source, code, ext_vars=environment, jpathdir=folders)
    except RuntimeError as error:
        cause = " at ".join(" ".join(line.split()) for line in str(error).splitlines()[:2])
        raise MetaphorError(f"{source}: not valid Jsonnet: {cause}") from error
    config = json.loads(result)
    if not isinstance(config, dict):
        raise MetaphorError(f"{source}: must be an object, in braces")
    return config

"""Finds and evaluates Jsonnet configs."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common.params import with_overrides

from metaphor_allennlp.compat import jsonnet
from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.experiments.overrides import assignment, with_paths_escaped

Config = dict[str, Any]

DATA_KEYS = {"train": "train_data_path", "dev": "validation_data_path", "test": "test_data_path"}

# What AllenNLP takes at the top of a config, and a config may leave out.
_OPTIONAL_KEYS = {
    *DATA_KEYS.values(),
    *("random_seed", "numpy_seed", "pytorch_seed", "type", "model", "trainer", "distributed"),
    *("dataset_reader", "validation_dataset_reader", "data_loader", "validation_data_loader"),
    *("vocabulary", "datasets_for_vocab_creation", "evaluate_on_test", "evaluation"),
    *("batch_weight_key", "include_in_archive"),
}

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


def parse_overrides(
    code: str, assignments: Sequence[str] = (), option: str = "--overrides"
) -> Config:
    """Combine a Jsonnet object (`-o`) with any KEY=VALUE assignments (`--set`)."""
    found = evaluate(option, with_paths_escaped(code)) if code.strip() else {}
    return found | dict(assignment(each, evaluate) for each in assignments)


def read_config(path: Path, overrides: Config | None = None, seed: int | None = None) -> Config:
    """Evaluate a config, which can import the shipped ones as `training_config/...`.

    A key of `overrides` is either a setting (a hidden field, such as `data`) or a dotted key.
    """
    code, overrides = read_text(path), overrides or {}
    config = evaluate(str(path), code)
    if settings := _settings_among(overrides, path, code, config):
        config = _with_settings(settings, path, code, config)
        if "data" in settings:
            _warn_of_other_data(path, config, overrides)
    if seed is not None:
        config = seeded(config, seed)
    try:
        return with_overrides(config, {k: v for k, v in overrides.items() if k not in settings})
    except ValueError as error:
        raise MetaphorError(f"--overrides do not fit {path}: {error}") from error


def _settings_among(overrides: Config, path: Path, code: str, config: Config) -> Config:
    unknown = {key for key in overrides if "." not in key and key not in config}
    if not unknown:
        return {}
    fields = evaluate(str(path), f"{{all: std.objectFieldsAll({code}\n)}}")["all"]
    settings = [name for name in fields if name not in config]
    strays = unknown - set(settings) - _OPTIONAL_KEYS
    if strays and "type" not in config:  # A training loop of the user's own may take any key.
        raise MetaphorError(
            f"{path}: has no setting or key named {min(strays)}; "
            f"its settings are {', '.join(settings) or 'none'}"
        )
    return {key: overrides[key] for key in settings if key in unknown}


def _with_settings(settings: Config, path: Path, code: str, before: Config) -> Config:
    """Apply the settings, and refuse one that the config ignores."""

    def applied(chosen: Config) -> Config:
        return evaluate(str(path), f"({code}\n) + {json.dumps(chosen, ensure_ascii=False)}")

    config = applied(settings)
    for key, value in settings.items():
        others = {name: each for name, each in settings.items() if name != key}
        if config == (applied(others) if others else before):
            own = evaluate(str(path), f"{{value: ({code}\n)[{json.dumps(key)}]}}")["value"]
            if own != value:
                raise MetaphorError(f"{path}: does not use the setting {key}; set a dotted key")
    return config


def _warn_of_other_data(path: Path, config: Config, overrides: Config) -> None:
    for key in DATA_KEYS.values():
        own = config.get(key) if key not in overrides else None
        if own and not own.startswith(f"{overrides['data']}/"):
            warn(f"{path} names its own {key}, {own}, which the setting `data` does not change")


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


def evaluate(source: str, code: str) -> Config:
    # As in AllenNLP, std.extVar reads the environment.
    environment = {k: v for k, v in os.environ.items() if not re.search("[\ud800-\udfff]", k + v)}
    try:
        result = jsonnet.evaluate(source, code, environment, [SHIPPED, SHIPPED.parent])
    except RuntimeError as error:
        cause = " at ".join(" ".join(line.split()) for line in str(error).splitlines()[:2])
        raise MetaphorError(f"{source}: not valid Jsonnet: {cause}") from error
    config = json.loads(result)
    if not isinstance(config, dict):
        raise MetaphorError(f"{source}: must be an object, in braces")
    return config

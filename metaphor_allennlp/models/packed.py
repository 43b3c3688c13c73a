"""A trained model as one small safetensors file: its config, and its weights in float16.

Regressors that ship with the package are stored by name, as a frozen encoder is.
"""

import json
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.lexicons import regressor_weights
from metaphor_allennlp.model_files import SHIPPED, locate
from metaphor_allennlp.modules.sensorimotor import Projection
from metaphor_allennlp.storage import check_format, format_stamp, written_whole

_FORMAT = "packed-model"

State = dict[str, torch.Tensor]


def _regressors(name: str, prefix: str) -> State:
    return {f"{prefix}.{k}": torch.from_numpy(a) for k, a in regressor_weights.load(name).items()}


def save(model: torch.nn.Module, config: dict[str, Any], path: Path) -> None:
    state = dict(model.state_dict())
    by_name = {}
    for prefix, module in model.named_modules():
        for name in regressor_weights.SHIPPED if isinstance(module, Projection) else ():
            shipped = _regressors(name, prefix)
            if all(key in state and state[key].equal(value) for key, value in shipped.items()):
                by_name[prefix] = name
                state = {key: value for key, value in state.items() if key not in shipped}
    halves = {k: (v.half() if v.is_floating_point() else v).contiguous() for k, v in state.items()}
    about = json.dumps(format_stamp(_FORMAT) | {"config": config, "regressors": by_name})
    with written_whole(path) as partial:
        partial.write_bytes(safetensors.torch.save(halves, {"about": about}))


def load(model: str | Path) -> tuple[dict[str, Any], State]:
    """The config and the whole state."""
    if not locate(model).is_file():
        raise MetaphorError(f"{model}: no such file; the shipped models are {', '.join(SHIPPED)}")
    try:
        with safetensors.safe_open(locate(model), "pt") as file:
            about = json.loads(file.metadata()["about"])
        state = safetensors.torch.load_file(locate(model))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise MetaphorError(
            f"{model}: not a file from `allennlp export-model`, or only part of one"
        ) from error
    check_format(about, _FORMAT, model)
    for prefix, name in about["regressors"].items():
        state |= _regressors(name, prefix)
    return about["config"], state

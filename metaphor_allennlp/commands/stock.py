"""AllenNLP's other commands, made to take our configs and models."""

import argparse
import json
import tempfile
from contextlib import ExitStack
from pathlib import Path

import torch
from allennlp.commands.diff import checkpoint_diff
from allennlp.nn.util import read_state_dict

from metaphor_allennlp.commands import session
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.shipping.packing.archives import opened_model
from metaphor_allennlp.shipping.packing.faults import config_faults

_PLOT = "lr-losses.png"


def main(command: str, arguments: list[str]) -> None:
    args = session.stock_parser(command).parse_args(arguments)
    session.start(args)
    if command == "diff":
        _diff(args)
    elif "param_path" in args:
        _with_config(command, args)
    else:
        if command == "print-results":  # AllenNLP fails unless keys are named.
            args.keys = args.keys or ["best_validation_f1", "test_f1", "f1"]
        args.func(args)


def _with_config(command: str, args: argparse.Namespace) -> None:
    """AllenNLP cannot find the shipped configs, and two of its commands ignore --overrides."""
    source = args.param_path
    config = configs.read_config(
        configs.find_config(source), configs.parse_overrides(args.overrides, args.set)
    )
    if command == "find-lr":
        trainer = config.get("trainer", {})
        if trainer.get("type") == "resumable":  # The search takes AllenNLP's trainer alone.
            del trainer["type"]
        if "teacher" in config.get("model", {}):  # Only our trainer prepares one.
            del config["model"]["teacher"]
        _make_room(Path(args.serialization_dir), args.force)
    with tempfile.TemporaryDirectory() as folder, config_faults(source):
        args.param_path, args.overrides = str(Path(folder, "config.json")), ""
        Path(args.param_path).write_text(json.dumps(config))
        args.func(args)
    if command == "find-lr":
        print(f"Saved {Path(args.serialization_dir, _PLOT)}")


def _make_room(folder: Path, force: bool) -> None:
    """With --force, AllenNLP would delete any folder."""
    if runs.contents(folder) and not (force and runs.contents(folder) == [folder / _PLOT]):
        hint = "--force replaces an earlier search, and nothing else"
        raise MetaphorError(f"{folder}: is not empty; choose another folder ({hint})")


def _diff(args: argparse.Namespace) -> None:
    states = (
        _weights(args.checkpoint1, args.strip_prefix_1),
        _weights(args.checkpoint2, args.strip_prefix_2),
    )
    for step in checkpoint_diff(*states, args.scale, args.threshold):
        step.display()


def _weights(name: str, prefix: str | None) -> dict[str, torch.Tensor]:
    """Lexicons' keys are integers, for which AllenNLP's distance is not defined."""
    name = name.removesuffix("!weights.th")
    path = model_files.locate(name)
    with ExitStack() as stack:
        if not path.is_file() or path.name.endswith((".tar.gz", model_files.PACKED)):
            path = model_files.loose_weights(stack.enter_context(opened_model(name))) or path
        state = read_state_dict(path, strip_prefix=prefix, strict=False)
    return {key: tensor.float() for key, tensor in state.items()}

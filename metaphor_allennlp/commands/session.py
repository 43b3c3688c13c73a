"""Sets AllenNLP up for a command: its parser, our plugin, and a console that stays readable."""

import argparse
import logging
import os
from functools import partial
from pathlib import Path
from typing import Any

import huggingface_hub.utils
import torch
import transformers
from allennlp.commands import ArgumentParserWithDefaults, Subcommand
from allennlp.common import Tqdm, plugins
from allennlp.common import logging as stock_logging
from allennlp.common.util import import_module_and_submodules
from allennlp.training import gradient_descent_trainer
from tqdm import tqdm

from metaphor_allennlp.experiments.workers import Workers
from metaphor_allennlp.training.progress import Progress


def stock_parser(command: str) -> argparse.ArgumentParser:
    """The parser of one of AllenNLP's commands, so that ours takes every flag that it takes."""
    subparsers = ArgumentParserWithDefaults(prog="allennlp").add_subparsers()
    parser = Subcommand.by_name(command)().add_subparser(subparsers)
    add_include_package(parser)
    return parser


def add_include_package(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package", action="append", default=[], help="a package of your own parts"
    )


def start(args: argparse.Namespace) -> None:
    """Register every part. Log lines go to the run's out.log unless $ALLENNLP_LOG_LEVEL is set."""
    if level := os.environ.get("ALLENNLP_LOG_LEVEL"):
        logging.basicConfig(level=level.upper())
    else:
        logging.basicConfig(handlers=[logging.NullHandler()], force=True)
        logging.raiseExceptions = False  # On a full disk, each lost line would print a traceback.
        transformers.logging.set_verbosity_error()
        stock_logging.prepare_global_logging = _log_to_file
        Tqdm.tqdm = staticmethod(_no_bar)
        gradient_descent_trainer.DEFAULT_CALLBACKS = (Progress,)
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.enable_progress_bars()  # The line above also hid the encoder's download.
    torch.set_flush_denormal(True)  # Adam's averages decay into that range, which is very slow.
    plugins.import_plugins()
    for package in args.include_package:
        import_module_and_submodules(package)


def workers(args: argparse.Namespace) -> Workers:
    return Workers(args.scheduler, partial(start, args))


def _no_bar(*args: Any, **kwargs: Any) -> tqdm:
    bar = tqdm(*args, **kwargs | {"disable": True})
    bar.desc = ""
    return bar


def _log_to_file(serialization_dir: str | Path, rank: int = 0, world_size: int = 1) -> None:
    logging.basicConfig(
        filename=Path(serialization_dir, "out.log"),
        encoding="utf-8",
        format="%(asctime)s - %(levelname)s - %(name)s - %(message)s",
        level=logging.INFO,
        force=True,
    )

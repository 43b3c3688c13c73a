"""Sets AllenNLP up for a command: its parser, our plugin, and a console that stays readable."""

import argparse
import logging
import os
from functools import partial

import huggingface_hub.utils
import torch
import transformers
from allennlp.commands import ArgumentParserWithDefaults, Subcommand
from allennlp.common import plugins
from allennlp.common.util import import_module_and_submodules

from metaphor_allennlp.compat import console
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.training.progress import Progress


def stock_parser(command: str) -> argparse.ArgumentParser:
    """The parser of one of AllenNLP's commands, so that ours takes every flag that it takes."""
    subparsers = ArgumentParserWithDefaults(prog="allennlp").add_subparsers()
    parser = Subcommand.by_name(command)().add_subparser(subparsers)
    add_include_package(parser)
    if any(action.dest == "param_path" for action in parser._actions):
        add_set(parser)
    return parser


def add_include_package(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package", action="append", default=[], help="a package of your own parts"
    )


def add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting (data=mohx/fold1, epochs=3) or a dotted key "
        "(train_data_path=mine.csv), with no Jsonnet quoting; may be repeated",
    )


def add_encoder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoder", help="a folder that holds a copy of the model's encoder")


def start(args: argparse.Namespace) -> None:
    """Register every part. Log lines go to the run's out.log unless $ALLENNLP_LOG_LEVEL is set."""
    if level := os.environ.get("ALLENNLP_LOG_LEVEL"):
        logging.basicConfig(level=level.upper())
    else:
        logging.basicConfig(handlers=[logging.NullHandler()], force=True)
        logging.raiseExceptions = False  # On a full disk, each lost line would print a traceback.
        transformers.logging.set_verbosity_error()
        console.quieten_allennlp(Progress)
    transformers.logging.disable_progress_bar()
    huggingface_hub.utils.enable_progress_bars()  # The line above also hid the encoder's download.
    torch.set_flush_denormal(True)  # Adam's averages decay into that range, which is very slow.
    plugins.import_plugins()
    for package in args.include_package:
        import_module_and_submodules(package)


def workers(args: argparse.Namespace) -> Workers:
    return Workers(args.scheduler, partial(start, args))

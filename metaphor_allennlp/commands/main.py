"""The entry point. A subcommand's module is imported only when it is the one asked for."""

import argparse
import gc
import importlib.util
import io
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

from metaphor_allennlp.compat import console
from metaphor_allennlp.core.errors import MetaphorWarning, UnreadWarning, describe
from metaphor_allennlp.core.version import __version__

_OURS = {
    "detect": "mark the metaphors in text files",
    "study": "compare the metaphors in groups of texts",
    "serve": "open a study in your browser, to set it up, read it and label it",
    "ask": "have a language model code a study, or mark a data set",
    "train": "train a model from a config",
    "evaluate": "score a model on labelled data",
    "predict": "mark the metaphors in a file of JSON lines",
    "score": "score any system's predictions, with intervals and baselines",
    "compare": "test one system against another, or make a sweep's table",
    "cross-validate": "train and score a config on ten folds",
    "sweep": "train configs over a grid of overrides and seeds",
    "reproduce": "make a table or a figure of either paper",
    "data": "list, fetch, verify and export the named data sets",
    "build-visibility": "count caption corpora into a visibility table",
    "export-model": "save a model as one file, to pass on",
    "export-regressors": "save a run's sensorimotor regressors for other configs to use",
}
_WITHOUT_TORCH = ("detect", "study", "serve", "ask", "score", "compare", "data")
_STOCK = ("build-vocab", "cached-path", "count-instances", "diff", "find-lr", "print-results")


def main() -> None:
    console.tune_libraries()
    # The libraries make millions of objects, and searching those for cycles takes over a second.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # The terminal may lack a character of a word.
        sys.stdout.reconfigure(errors="backslashreplace")
    stopped_by = signal.SIGINT

    def terminate(*_: object) -> NoReturn:
        nonlocal stopped_by
        stopped_by = signal.SIGTERM
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, terminate)
    try:
        with warnings.catch_warnings(action="default", category=MetaphorWarning):
            warnings.showwarning = _show_warning
            _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        sys.exit(128 + stopped_by)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        if os.environ.get("ALLENNLP_DEBUG"):
            raise
        print(f"error: {describe(error)}", file=sys.stderr)
        sys.exit(1)


def _show_warning(message: Any, category: type[Warning], *place: Any, **_: Any) -> None:
    ours = issubclass(category, MetaphorWarning)
    if not ours:
        sys.stderr.write(warnings.formatwarning(message, category, *place[:2]))
        return
    from tqdm import tqdm  # It keeps the line clear of any progress bar.

    tqdm.write(f"{'error' if category is UnreadWarning else 'warning'}: {message}", sys.stderr)


def _dispatch(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="allennlp", description="Find metaphorically used words in text."
    )
    version = f"metaphor-allennlp {__version__} on AllenNLP 2.10.1"
    parser.add_argument("--version", action="version", version=version)
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in (_OURS | dict.fromkeys(_STOCK, "AllenNLP's own command")).items():
        subparsers.add_parser(name, help=summary)
    if not arguments or arguments[0].startswith("-"):
        parser.parse_args(arguments)
        parser.print_help()
    elif arguments[0] not in _WITHOUT_TORCH and not importlib.util.find_spec("torch"):
        if arguments[0] not in (*_OURS, *_STOCK):
            parser.parse_args(arguments[:1])  # It exits, and lists the commands.
        raise ModuleNotFoundError(name="torch")
    elif arguments[0] in _OURS:
        module = arguments[0].replace("-", "_")
        importlib.import_module(f"metaphor_allennlp.commands.{module}").main(arguments[1:])
    elif arguments[0] in _STOCK:
        importlib.import_module("metaphor_allennlp.commands.stock").main(
            arguments[0], arguments[1:]
        )
    else:  # AllenNLP also finds the subcommands that users' plugins add.
        importlib.import_module("allennlp.commands").main("allennlp")

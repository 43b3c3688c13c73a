"""Keeps a model from someone else from running its own code or fetching from its own address."""

import os
import pickle
import sys
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Registrable

from metaphor_allennlp.compat import scoped
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.detection.engines.hub_models import MAX_GIGABYTES

MAX_FILES = 10_000

_BUILT_ON_LOADING = ("model", "dataset_reader", "validation_dataset_reader")
_DROPPED_ON_LOADING = ("pretrained_file", "initializer")
# AllenNLP hands these on to transformers, some of whose options run or fetch code.
_HANDED_ON = ("transformer_kwargs", "tokenizer_kwargs")
_HARMLESS = {
    "add_prefix_space",
    "attention_probs_dropout_prob",
    "do_lower_case",
    "hidden_dropout_prob",
    "revision",
    "use_fast",
}


def require_tar_filters() -> None:
    """Refuse the first releases of Python 3.11, which cannot unpack an archive safely."""
    if not hasattr(tarfile, "data_filter"):
        raise MetaphorError("training, and opening a model archive, need Python 3.11.4 or later")


def tar_filter() -> Callable[[tarfile.TarInfo, str], tarfile.TarInfo | None]:
    """Python's `data` filter, with limits. Each file's size is known before it is unpacked."""
    size = count = 0

    def check(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo | None:
        nonlocal size, count
        size, count = size + member.size, count + 1
        if size > MAX_GIGABYTES * 1e9 or count > MAX_FILES:
            raise tarfile.FilterError(f"it holds over {MAX_GIGABYTES} GB or {MAX_FILES:,} files")
        return tarfile.data_filter(member, folder)

    return check


def check_weights(path: Path, model: object) -> None:
    try:
        foreign = torch.serialization.get_unsafe_globals_in_checkpoint(path)
    except (OSError, ValueError, RuntimeError, pickle.UnpicklingError) as error:
        raise MetaphorError(f"{model}: its weights are missing or damaged") from error
    if foreign:
        raise MetaphorError(f"{model}: refused, since its weights would call {min(foreign)}")


@contextmanager
def guarded(config: dict[str, Any], model: object) -> Iterator[None]:
    """Load the model within this. A class named by its path must be imported already."""
    if os.environ.get("METAPHOR_TRUST_MODELS") == "1":
        yield
        return

    def refuse(cause: str, remedy: str = "set METAPHOR_TRUST_MODELS=1") -> MetaphorError:
        return MetaphorError(
            f"{model}: refused, since its config {cause}; if you trust it, {remedy}"
        )

    for cause in _risks([config.get(section) for section in _BUILT_ON_LOADING]):
        raise refuse(cause)

    def check(base: type, name: str) -> None:
        module, dot, attribute = name.rpartition(".")
        if dot and name not in Registrable._registry[base]:
            known = getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
            if not (isinstance(known, type) and issubclass(known, base)):
                raise refuse(f"would import {name}", "name its package with --include-package")

    with scoped.class_names_checked_by(check):
        yield


def _risks(node: Any) -> Iterator[str]:
    if isinstance(node, str) and "://" in node:
        yield f"would fetch {node}"
    for item in node if isinstance(node, list) else ():
        yield from _risks(item)
    for key, value in node.items() if isinstance(node, dict) else ():
        if key == "archive_file":
            yield f"would open another archive, {value}"
        if key in _HANDED_ON and isinstance(value, dict):
            yield from (f"sets {option}" for option in sorted(value.keys() - _HARMLESS))
        if key not in _DROPPED_ON_LOADING:
            yield from _risks(value)

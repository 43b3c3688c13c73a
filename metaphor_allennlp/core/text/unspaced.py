"""Finds the words of languages that are written without spaces, by the means that spaCy uses."""

import re
from collections.abc import Callable, Iterable

from metaphor_allennlp.core.errors import MetaphorError

Cutter = Callable[[str], Iterable[str]]


def _chinese() -> Cutter:
    return re.compile("[\u2e80-\U0003ffff]|[^\u2e80-\U0003ffff]+|.").findall


def _japanese() -> Cutter:
    try:
        import sudachipy

        tokenizer = sudachipy.Dictionary().create(sudachipy.SplitMode.A)
    except ImportError as error:
        raise _needs("Japanese", "sudachipy sudachidict_core") from error
    return lambda run: [word.surface() for word in tokenizer.tokenize(run)]


def _thai() -> Cutter:
    try:
        from pythainlp.tokenize import word_tokenize
    except ImportError as error:
        raise _needs("Thai", "pythainlp") from error
    return word_tokenize


def _needs(language: str, packages: str) -> MetaphorError:
    return MetaphorError(f"cutting {language} into words needs `pip install {packages}`")


CUTTERS = {"ja": _japanese, "th": _thai, "zh": _chinese}

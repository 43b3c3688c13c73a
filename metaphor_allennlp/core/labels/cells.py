"""Parses a row's values. A bad one raises ValueError with the cause; the caller adds the place."""

import ast
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from metaphor_allennlp.core.text.identifying import language_names
from metaphor_allennlp.core.text.languages import DEFAULT, Language, language_named

LABEL_NAMES = ("label", "is_metaphor", "metaphor")  # What a column of labels may be called.
MAX_WORDS = 5000
MAX_CHARACTERS = 100_000

# In lower case, and without the hyphens or spaces that they may be typed with.
_METAPHOR = "1 true yes metaphor metaphorical metaphoric figurative nonliteral bmetaphor imetaphor"
_LITERAL = "0 false no o literal nonmetaphor nonmetaphorical nonmetaphoric notmetaphor notametaphor"
_LABELS = dict.fromkeys(_METAPHOR.split(), 1) | dict.fromkeys(_LITERAL.split(), 0)


def _plain(value: Any) -> str:
    """The value in lower case, and with a spreadsheet's 3.0, 3,00 or 3E+00 as 3."""
    return re.sub(r"(?<=\d)([.,]0+)?(e\+?0+)?$", "", str(value).strip().lower())


def label_or_none(value: Any) -> int | None:
    plain = _plain(value)
    return _LABELS.get(plain if len(plain) < 6 else re.sub(r"(?<=[a-z])[-_ ](?=[a-z])", "", plain))


def is_label(value: Any) -> bool:
    return label_or_none(value) is not None


def parse_label(value: Any) -> int:
    if (label := label_or_none(value)) is None:
        cause = "the label is missing" if value in (None, "") else f"{value!r} is not a label"
        raise ValueError(f"{cause}; use 1 or 0, true or false, yes or no, metaphor or literal")
    return label


def parse_number(value: Any, name: str) -> int:
    if not is_index(value):
        raise ValueError(f"the {name} {value!r} is not a whole number")
    return int(_plain(value))


def is_index(value: Any) -> bool:
    return re.fullmatch(r"-?\d{1,9}", _plain(value)) is not None


def parse_index(value: Any, words: Sequence[str]) -> int:
    index = parse_number(value, "target index")
    if not 0 <= index < len(words):
        raise ValueError(
            f"the target index {index} is out of range for a sentence of {len(words)} words "
            "(the first word is 0, and words are split at spaces)"
        )
    return index


def parse_words(value: Any) -> tuple[str, ...]:
    check_size(value)
    if isinstance(value, str):
        words = _split(value)
    elif isinstance(value, list) and all(isinstance(word, str) for word in value):
        words = tuple(value)
    else:
        raise ValueError("the sentence must be text, or a list of words")
    check_length(len(words))
    return words


@lru_cache(maxsize=1)  # Files with one target a row repeat the sentence; its rows share one tuple.
def _split(sentence: str) -> tuple[str, ...]:
    return tuple(sentence.split())


def check_size(sentence: Any) -> None:
    """Refuse a sentence, as text or as a list of words, that has too many characters."""
    parts = sentence if isinstance(sentence, list) else [sentence]
    if sum(len(part) for part in parts if isinstance(part, str)) > MAX_CHARACTERS:
        raise ValueError(f"the sentence is over the limit of {MAX_CHARACTERS:,} characters")


def check_length(words: int) -> None:
    if words > MAX_WORDS:
        raise ValueError(f"the sentence has {words:,} words, and the limit is {MAX_WORDS:,}")


def parse_list(value: Any, name: str, words: Sequence[str]) -> list[Any]:
    """Parse one value for each word: a list, a Python list literal, or values between spaces."""
    if isinstance(value, str):
        try:
            value = ast.literal_eval(value) if value.startswith("[") else value.split()
        except (ValueError, SyntaxError, RecursionError, MemoryError) as error:
            raise ValueError(f"the {name} are not a well-formed list") from error
    if not isinstance(value, list):
        raise ValueError(f"the {name} must be a list, with one for each word")
    if len(value) != len(words):
        raise ValueError(f"{len(value)} {name} for {len(words)} words")
    return value


def parse_language(cell: object) -> Language:
    """The language with this code or name. An empty or unknown one is taken for English."""
    return _language(str(cell or "").strip().lower())


@lru_cache(maxsize=64)
def _language(name: str) -> Language:
    codes = (code for code, each in language_names().items() if name in (code, each.lower()))
    return language_named(next(codes, DEFAULT)).with_any_rules()

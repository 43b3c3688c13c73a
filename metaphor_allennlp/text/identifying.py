"""Finds the language of a text, with CLD2, which needs no time to load."""

import re
from functools import cache
from typing import NamedTuple

import pycld2

SAMPLE = 20_000  # The characters at a text's start by which it is judged.

_ENOUGH = 100  # Bytes of words. Less may be a title, a list of names or a quoted phrase.
_RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr", "sco": "en"}
# CLD2 refuses control characters and noncharacters.
_REFUSED = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")


class Found(NamedTuple):
    code: str
    is_sure: bool


def identify(text: str) -> Found | None:
    """The language of most of the text, or None if there is no telling."""
    sample = _REFUSED.sub(" ", text[:SAMPLE])
    reliable, size, ((_, code, percent, _), *_) = pycld2.detect(sample, isPlainText=True)
    code = _RENAMED.get(code, code)
    if not reliable or percent <= 50 or code not in language_names():
        return None
    return Found(code, size * percent / 100 >= _ENOUGH)


@cache
def language_names() -> dict[str, str]:
    """In English, by ISO 639-1 code."""
    names = {"nb": "Norwegian", "nn": "Nynorsk"}
    for name, code in sorted(pycld2.LANGUAGES, key=lambda pair: pair[1] in _RENAMED):
        if len(code := _RENAMED.get(code, code)) == 2 and code not in ("un", "xx"):
            names.setdefault(code, name.replace("_", " ").title())
    return names

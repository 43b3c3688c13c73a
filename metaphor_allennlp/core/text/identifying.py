"""Finds the language of a text, with CLD2, which needs no time to load."""

import re
from functools import cache
from typing import NamedTuple

import pycld2

SAMPLE = 20_000  # The characters at a text's start by which it is judged.

_ENOUGH = 100  # Characters. Fewer may be a title, a list of names or a quoted phrase.
_OPENING = 1000  # In a longer text that repeats itself, CLD2 drops the first instance too.
_DENSE = ("ja", "ko", "zh")  # A character is a syllable or a word, so their bytes are counted.
_RENAMED = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "sr-ME": "sr", "sco": "en"}
# CLD2 refuses control characters and noncharacters.
_REFUSED = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")


class Found(NamedTuple):
    code: str
    length: float  # About how many characters are in that language.
    prevails: bool  # Over all the other languages together, by two to one.

    @property
    def is_sure(self) -> bool:
        return self.prevails and self.length >= _ENOUGH


def identify(text: str) -> Found | None:
    """The language of most of the text, or None if there is no telling."""
    sample = _REFUSED.sub(" ", text[:SAMPLE])
    found = _identified(sample)
    if len(sample) > _OPENING and not (found and found.length >= _ENOUGH):
        found = _identified(sample[:_OPENING]) or found
    return found


def _identified(sample: str) -> Found | None:
    # Its own word on what is reliable is left aside, since that rules out much plain Russian.
    _, size, ((_, code, percent, _), *others) = pycld2.detect(sample, isPlainText=True)
    code = _RENAMED.get(code, code)
    if code not in language_names():
        return None
    length = size if code in _DENSE else min(size, len(sample))
    prevails = percent >= 2 * sum(share for _, _, share, _ in others)
    return Found(code, length * percent / 100, prevails)


@cache
def language_names() -> dict[str, str]:
    """Map each ISO 639-1 code to its language's English name."""
    names = {"nb": "Norwegian", "nn": "Nynorsk"}
    for name, code in sorted(pycld2.LANGUAGES, key=lambda pair: pair[1] in _RENAMED):
        if len(code := _RENAMED.get(code, code)) == 2 and code not in ("un", "xx"):
            names.setdefault(code, name.replace("_", " ").title())
    return names

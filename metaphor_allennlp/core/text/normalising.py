"""Normalises quotation marks, dashes, spaces and capitals to the forms that a model reads."""

import re
import unicodedata
from itertools import pairwise

from metaphor_allennlp.core.text.languages import Language

Spans = list[tuple[int, int]]

_LINE_BREAK = r"[^\S\r\n]*(?:\r\n?|\n)[^\S\r\n]*"
_WRAPPED = rf"(?<=\w)[-\u2010]{_LINE_BREAK}(?=\w)"
# Soft hyphens, direction marks, joiners, and the selectors and tags of emoji.
_INVISIBLE = (
    r"[\u00ad\u034f\u061c\u180e\u200c-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f"
    r"\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
_PLAIN = {
    _WRAPPED: "-",
    rf"\u00ad{_LINE_BREAK}(?=\w)|{_INVISIBLE}": "",
    r"(?<=\d)\u2013(?=\d)|[\u2010\u2011]": "-",
    r"[\u2012-\u2015]+|--+|(?<!\S)-(?!\S)": " \u2014 ",
    r"\u2026": "...",
    r"[\u2018\u2019\u201a\u201b\u02bc]|(?<=\w)[`\u00b4](?=\w)": "'",
    r"[\u201c-\u201f\u00ab\u00bb]": '"',
    r"[\ud800-\udfff]": "\ufffd",
    r"[^\S ]|\u200b": " ",
}
_IRREGULAR = re.compile("|".join(f"({pattern})" for pattern in _PLAIN))
_PLAIN_FORMS = list(_PLAIN.values())
_SPELLED_WITH_JOINERS = ("bn", "fa", "kn", "ku", "ml", "mr", "ps", "si", "te", "ur")
_JOINER = re.compile(r"(?<=[\u0600-\u0dff])[\u200c\u200d](?=[\u0600-\u0dff])")


def plain_text(text: str, language: Language) -> tuple[str, Spans]:
    """The normalised text, and for each of its characters the span in the original."""
    parts: list[str] = []
    spans: Spans = []
    done = 0
    for match in _IRREGULAR.finditer(text):
        plain = _PLAIN_FORMS[(match.lastindex or 0) - 1]
        if match.lastindex == 1 and _is_one_word(text, match, language):
            plain = ""
        elif language.code in _SPELLED_WITH_JOINERS and _JOINER.match(text, match.start()):
            continue
        parts += [text[done : match.start()], plain]
        spans += [*pairwise(range(done, match.start() + 1)), *[match.span()] * len(plain)]
        done = match.end()
    spans += pairwise(range(done, len(text) + 1))
    return "".join(parts) + text[done:], spans


def _is_one_word(text: str, wrap: re.Match[str], language: Language) -> bool:
    """Whether the hyphen at the end of a line is the printer's, as in "at-tacked"."""
    before = re.split(r"\W", text[max(0, wrap.start() - 30) : wrap.start()])[-1]
    after = re.split(r"\W", text[wrap.end() : wrap.end() + 30])[0]
    return (before + after).isalpha() and language.knows(before + after)


def plain_word(word: str) -> str:
    """Composes accents, and spells out ligatures."""
    return unicodedata.normalize("NFKC", word)


def is_word(token: str) -> bool:
    """Whether a token has a letter or a digit. Punctuation is neither judged nor counted."""
    return any(character.isalnum() for character in token)


def sentence_case(words: list[str], language: Language) -> list[str]:
    """Lower-case a sentence that is IN CAPITALS or In Title Case, but for its first letter.

    In any other sentence, only words in capitals that stand side by side are changed. Title Case is
    an English habit: elsewhere such words are names, or German nouns.
    """
    places = [n for n, word in enumerate(words) if word[:1].isalpha() and len(word) > 1]
    if not language.is_english:  # Initials keep their capitals: J. M., EE. UU.
        places = [n for n in places if not re.match(r"\w\w?\.", "".join(words[n : n + 2]))]
    upper_case = {
        n for pair in pairwise(places) if all(words[n].isupper() for n in pair) for n in pair
    }
    major = [words[n] for n in places if words[n].lower() not in language.linking_words]
    major = [word for word in major if "'" not in word]
    titled = language.is_english and len(major) > 1 and all(word[0].isupper() for word in major)
    if not (upper_case or titled):
        return words
    whole = titled or len(upper_case) == len(places)
    first = next(n for n, word in enumerate(words) if is_word(word))
    changed = list(words)
    for n, word in enumerate(words):
        is_affected = whole or n in upper_case or {n - 1, n + 1} <= upper_case
        acronym = word.isupper() and len(word) > 1 and not upper_case
        if is_affected and not acronym and word not in language.always_capital:
            changed[n] = word[:1] + word[1:].lower() if n == first else word.lower()
    return changed


def lookup_key(word: str) -> str:
    """The word in lower case, with a straight apostrophe and no punctuation around it."""
    lower = word.lower().replace("\u2019", "'")
    if not (core := re.search(r"\w(.*\w)?", lower)):
        return lower
    end = core.end()
    while end < len(lower) and unicodedata.category(lower[end]).startswith("M"):
        end += 1  # An accent or a vowel sign belongs to the letter before it.
    return unicodedata.normalize("NFC", lower[core.start() : end])


def without_mojibake(word: str) -> str:
    """Undoes double encoding, from which parts of the training corpora suffer."""
    if word.isascii():
        return word
    import ftfy

    return ftfy.fix_text(word, normalization="NFKC")

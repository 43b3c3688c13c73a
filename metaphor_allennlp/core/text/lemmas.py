"""Lemmatises English by part of speech, with a dictionary that is derived from WordNet.

A form's candidates are itself, its irregular bases, and what is left when an ending is removed.
Of those that the dictionary has in that part of speech, the most frequent is the lemma.
"""

import gzip
import json
import re
from collections import Counter
from functools import cache
from typing import Any

from metaphor_allennlp.core.storage import RESOURCES

DICTIONARY = RESOURCES / "lemmas-en.json.gz"

# Each rule is a pattern for the whole form, and the lemma that it gives.
_PLURALS = (
    (r"(.+[^s])s", r"\1"),
    (r"(.+(?:[sxzo]|[cs]h))es", r"\1"),
    (r"(.+)ies", r"\1y"),
)
_NOT_SHORT = r"(?![^aeiou]*[aeiou][^aeiouwxy](?:ed|ing)$)"  # "hoped" is no form of "hop".
_RULES = {
    "NOUN": (*_PLURALS, (r"(.+)men", r"\1man")),
    "VERB": (
        *_PLURALS,
        (r"(..+)(?:ed|ing)", r"\1e"),
        (rf"{_NOT_SHORT}(..+)(?:ed|ing)", r"\1"),
        (r"(.+(.))\2(?:ed|ing)", r"\1"),
        (r"(.+)ied", r"\1y"),
    ),
    "ADJ": (
        (r"(..+)(?:er|est)", r"\1e"),
        (r"(..+)(?:er|est)", r"\1"),
        (r"(.+)i(?:er|est)", r"\1y"),
    ),
    "ADV": (),
}
# For a word that the dictionary lacks, the first of these that fits is used.
_PLURAL_GUESSES = (
    (r"(..+[^aeiou])ies", r"\1y"),
    (r"(.+(?:ss|x|[cs]h))es", r"\1"),
    (r"(..+[^isu'])s", r"\1"),
)
_GUESSES = {
    "NOUN": _PLURAL_GUESSES,
    "VERB": (
        *_PLURAL_GUESSES,
        (r"(..+)ied", r"\1y"),
        (r"(..+([bdgmnpt]))\2(?:ed|ing)", r"\1"),
        (r"(..+(?:i[sz]|[^eo]at|[cuv]|[^aeioulr]l))(?:ed|ing)", r"\1e"),
        (r"(.*[aeiouy].*[^e])(?:ed|ing)", r"\1"),
    ),
}
_FUNCTION_WORDS = {
    **{"'ll": "will", "'m": "be", "'re": "be", "'ve": "have", "n't": "not"},
    **{"i": "I", "me": "I", "him": "he", "us": "we", "them": "they"},
    **{"an": "a", "these": "this", "those": "that"},
}
_CLIPPED_VERBS = {"'s": "be", "'d": "would", "ai": "be", "ca": "can", "sha": "shall", "wo": "will"}
_VERB_PREFIXES = ("co", "de", "mis", "out", "over", "pre", "re", "under")
_UNINFLECTED = ("as", "his", "its", "hers", "ours", "theirs", "this", "thus", "yes", "yours")


def english_lemma(form: str, pos: str | None) -> str:
    """The lemma, in lower case unless it is a name. `pos` is a Universal tag, or None."""
    if pos == "PROPN":
        return form
    word, pos = form.lower(), "VERB" if pos == "AUX" else pos
    if word in _FUNCTION_WORDS and not (form.isupper() and len(form) > 1):
        return _FUNCTION_WORDS[word]
    if pos == "VERB" and word in _CLIPPED_VERBS:
        return _CLIPPED_VERBS[word]
    if word in _UNINFLECTED:
        return word
    candidates: Counter[str] = Counter()
    for each in [pos] if pos else _RULES:
        candidates.update(_candidates(word, each))
    if candidates:
        return candidates.most_common(1)[0][0]
    prefix, _, last = word.rpartition("-")
    if prefix and last and (pos == "NOUN" or prefix in _VERB_PREFIXES):
        return f"{prefix}-{english_lemma(last, pos)}"
    return _guess(word, pos) if pos else form


@cache
def _dictionary() -> dict[str, Any]:
    return json.loads(gzip.decompress(DICTIONARY.read_bytes()))


def _candidates(word: str, pos: str) -> dict[str, int]:
    """The lemmas of which `word` may be a form, each with its frequency."""
    if pos not in _RULES:
        return {}
    counts = _dictionary()["counts"][pos]
    irregular = _dictionary()["irregular"][pos].get(word, [])
    # "seed" is no form of "see", whereas "terms" is most often one of "term".
    regular = [] if pos == "VERB" and word in counts else _by_rules(word, _RULES[pos])
    return {lemma: counts[lemma] for lemma in (*irregular, word, *regular) if lemma in counts}


def _guess(word: str, pos: str) -> str:
    """The lemma of a word that the dictionary lacks. A new verb is most often made from a noun."""
    if not word.isalpha() or re.fullmatch("un.+(ed|ing)", word):  # "unbowed" has no verb.
        return word
    nouns = _dictionary()["counts"]["NOUN"]
    from_nouns = [n for n in _by_rules(word, _RULES["VERB"]) if n in nouns] if pos == "VERB" else []
    if from_nouns:
        return max(from_nouns, key=nouns.get)
    return next(iter(_by_rules(word, _GUESSES.get(pos, ()))), word)


def _by_rules(word: str, rules: tuple[tuple[str, str], ...]) -> list[str]:
    matches = ((re.fullmatch(pattern, word), lemma) for pattern, lemma in rules)
    return [match.expand(lemma) for match, lemma in matches if match]

"""Finds the word that a row means. A fault raises ValueError; the caller adds the place."""

import re
from collections.abc import Sequence
from functools import lru_cache

from metaphor_allennlp.core.text.languages import Language, language_named
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.core.text.segmenting import split_sentence

_split_once = lru_cache(maxsize=1)(split_sentence)  # A sentence has a row for each of its words.


def is_form_of(word: str, target: str) -> bool:
    """Whether `word` is `target`, or an inflection of it."""
    word, target = lookup_key(word), lookup_key(target)
    return word == target or _is_regular(word, target) or language_named().lemma(word) == target


def _is_regular(word: str, stem: str) -> bool:
    """Tell whether a word is a regular inflection that the lemmatiser misses, as "building" is."""
    if len(stem) < 3 or not word.startswith(stem[:-1]):
        return False
    bases = {stem, stem + stem[-1]} if stem[-1] != "e" else {stem[:-1]} - {stem[:-2] + "e"}
    return word in {f"{stem}s", *(base + ending for base in bases for ending in ("ed", "ing"))}


def holds(word: str, target: str) -> bool:
    """As `is_form_of`, but the target may be a part of the word, as in "don't" or "worn-out"."""
    parts = re.split(r"n't$|[-'/.]", lookup_key(word))
    return any(is_form_of(each, target) for each in dict.fromkeys([word, *filter(None, parts)]))


def is_spelled_out(target: str, words: Sequence[str]) -> bool:
    return lookup_key(target) in map(lookup_key, words)


def find_word(target: str, words: Sequence[str], is_lemma: bool) -> int:
    """Find the index of the one word that a target can mean.

    A target that `is_lemma` could mean an inflection even where it is spelled out too.
    """
    if len(target.split()) > 1:
        raise ValueError(f"the target {target!r} is not one word; give each word a row of its own")
    found = [place for place, word in enumerate(words) if lookup_key(word) == lookup_key(target)]
    if is_lemma or not found:
        found = [place for place, word in enumerate(words) if is_form_of(word, target)]
    if not found:
        raise ValueError(f"the target {target!r} is not in the sentence; give a target_index")
    if len(found) > 1:
        raise ValueError(f"the target {target!r} could be any of words {found}; give target_index")
    return found[0]


def in_raw_text(
    sentence: str, word: str, start: int | None, language: Language
) -> tuple[tuple[str, ...], int]:
    """The words of a sentence from `detect`'s table, and the place of the one at `start`."""
    word = unescaped(word)
    if start is None or not sentence.startswith(word, start):
        sentence = unescaped(sentence)
    segment = _split_once(sentence, language)
    if start is None:
        return tuple(segment.forms), find_word(word, segment.words, is_lemma=False)
    if not sentence.startswith(word, start):
        raise ValueError(f"the sentence does not have {word!r} at its word_start, {start}")
    span = (start, start + len(word))
    if span in segment.offsets:
        return tuple(segment.forms), segment.offsets.index(span)
    # The word was wrapped over two lines, or the text came already split.
    before, itself, after = (
        split_sentence(text, language).forms
        for text in (sentence[:start], word.replace(" ", "\n"), sentence[span[1] :])
    )
    return (*before, "".join(itself), *after), len(before)


def unescaped(cell: str) -> str:
    """Undoes `spreadsheet_cell`."""
    return re.sub(r"^'(?=[=+@-])", "", cell)

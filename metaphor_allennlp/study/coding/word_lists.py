"""Matches the user's own words in a text, by the rules of the page's search."""

from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache

import numpy as np

from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.normalising import lookup_key


def entry_of(typed: str) -> str:
    """Spell a word or a phrase as it is compared. A star at either end of a word stays."""
    terms = typed.split()
    return " ".join("*" * (t[0] == "*") + lookup_key(t) + "*" * (t[-1] == "*") for t in terms)


def lemmas_of(text: MarkedDocument, rows: np.ndarray) -> list[str]:
    pairs = zip(text.column("lemma", rows), text.words(rows), strict=True)
    return [lemma or lookup_key(word) for lemma, word in pairs]


class WordList:
    """Finds the entries that a word fits. An entry is one or more terms, in a row.

    A term fits a word's form or its lemma, and `*` stands for any letters. A term that is none of
    the texts' `lemmas` is taken for an inflected form, and also fits every form of its own lemma.
    """

    def __init__(self, entries: Iterable[str], lemmas: Collection[str]) -> None:
        self._lemmas = lemmas
        self._terms = {entry: entry.split() for entry in entries}
        self._fitting = cache(self._terms_that_fit)
        self._with_term: dict[str, list[str]] = {}
        for entry, terms in self._terms.items():
            for term in set(terms):
                self._with_term.setdefault(term, []).append(entry)
        self._stems = [term for term in self._with_term if "*" in term]
        self._inflected = cache(self._inflected_in)

    def _inflected_in(self, code: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for term in self._with_term.keys() - self._lemmas:
            for tag in ("NOUN", "VERB", "ADJ"):
                found.setdefault(language_named(code).lemma(term, tag), []).append(term)
        return found

    def _terms_that_fit(self, form: str, lemma: str, code: str) -> dict[str, int]:
        """Give each term that fits the word, with a rank that is lower for a closer fit."""
        form, lemma = lookup_key(form), lemma.lower()
        stems = (t for t in self._stems if fnmatchcase(form, t) or fnmatchcase(lemma, t))
        ranks = dict.fromkeys(stems, 3) | dict.fromkeys(self._inflected(code).get(lemma, ()), 2)
        ranks |= {lemma: 1} | {form: 0}
        return {term: rank for term, rank in ranks.items() if term in self._with_term}

    def at(self, text: MarkedDocument, rows: np.ndarray) -> Iterator[list[str]]:
        """List the entries that cover each row, the longest and closest first. -1 has none."""
        if not self._terms:
            yield from ([] for _ in rows)
            return
        words = zip(text.words(rows), lemmas_of(text, rows), strict=True)
        for row, (form, lemma) in zip(rows.tolist(), words, strict=True):
            ranks = self._fitting(form, lemma, text.language) if row >= 0 else {}
            found = [
                (-len(self._terms[entry]), rank, entry)
                for term, rank in ranks.items()
                for entry in self._with_term[term]
                if entry == term or self._covers(self._terms[entry], term, text, row)
            ]
            yield [entry for *_, entry in sorted(found)]

    def _covers(self, terms: list[str], term: str, text: MarkedDocument, row: int) -> bool:
        first, end = text.sentence_rows[text.sentence_of_row[row] :][:2]
        rows = first + np.flatnonzero(text.is_word[first:end])
        words = zip(text.words(rows), lemmas_of(text, rows), strict=True)
        fitting = [self._fitting(form, lemma, text.language) for form, lemma in words]
        starts = (int(rows.searchsorted(row)) - n for n, each in enumerate(terms) if each == term)
        return any(
            all(each in fitting[start + n] for n, each in enumerate(terms))
            for start in starts
            if 0 <= start <= len(rows) - len(terms)
        )

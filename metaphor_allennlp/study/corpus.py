"""The texts of a study, with their words in one run of columns."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from metaphor_allennlp.core.labels.domains import GENERAL_FAMILY
from metaphor_allennlp.core.labels.mapping_names import OWN_SOURCES
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.study.copies import copied_words

USUAL_SALIENCE = 0.5

Coded = tuple[list[Any], np.ndarray]


class Corpus:
    """Numbers the words through all the texts, without the punctuation. No text is empty.

    A unit is a set of texts of one group that is taken as independent of the others, such as one
    speaker's. Without `units`, each text is one. `checked` lists the words that a person labelled.
    """

    def __init__(
        self,
        texts: Sequence[MarkedDocument],
        groups: Sequence[str],
        units: Sequence[Any] | None = None,
        checked: Iterable[int] = (),
        min_salience: float = USUAL_SALIENCE,
        count_copies: bool = False,
    ) -> None:
        self.texts, self.min_salience, self.count_copies = texts, min_salience, count_copies
        self.groups = sorted(set(groups), key=natural_order)
        numbers = {name: number for number, name in enumerate(self.groups)}
        self.group_of_text = np.array([numbers[name] for name in groups])
        cells, self.unit_of_text = coded(zip(groups, units or range(len(texts)), strict=True))
        self.speaker_of_text = coded(units or range(len(texts)))[1]  # The same in every group.
        self.group_of_unit = np.array([numbers[group] for group, _ in cells])
        self.rows = [np.flatnonzero(text.is_word) for text in texts]  # Of each text's words.
        self.sizes = np.array([len(rows) for rows in self.rows])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.text_of_word = np.repeat(np.arange(len(texts)), self.sizes)
        self.marked = self._joined("is_metaphor")
        self.checked = np.zeros_like(self.marked)
        self.checked[list(checked)] = True
        self._coded: dict[str, Coded] = {}

    def _joined(self, name: str) -> np.ndarray:
        pairs = zip(self.texts, self.rows, strict=True)
        return np.concatenate([getattr(text, name)[rows] for text, rows in pairs])

    @cached_property
    def judged(self) -> np.ndarray:
        return ~np.isnan(self._joined("scores"))

    @cached_property
    def is_content(self) -> np.ndarray:
        values, codes = self.coded("is_content")
        return np.array(values, bool)[codes]

    @cached_property
    def mapped(self) -> np.ndarray:
        """Flag the marks that findings on sources, targets and mappings count."""
        flags = [can_be_mapped(text, self.min_salience) for text in self.texts]
        return self.marked & np.concatenate(flags)

    @cached_property
    def in_a_mapping(self) -> np.ndarray:
        return self.mapped & self.having("domain_family") & self.having("target_domain")

    def having(self, name: str) -> np.ndarray:
        """Flag the words that have a value in that column."""
        values, codes = self.coded(name)
        return np.array(list(map(bool, values)))[codes]

    @cached_property
    def is_copy(self) -> np.ndarray:
        """Flag the words that repeat an earlier text, and which the tests leave out."""
        if self.count_copies:
            return np.zeros_like(self.marked)
        starts = self._joined("sentence_of_row") + (self.text_of_word << 32)
        sentences = np.append(0, np.diff(starts) != 0).cumsum()
        return copied_words(self.coded("lemma")[1], self.text_of_word, sentences)

    @cached_property
    def sizes_without_copies(self) -> np.ndarray:
        return self.sizes - self.by_text(self.is_copy)

    @cached_property
    def group_of_word(self) -> np.ndarray:
        return self.group_of_text[self.text_of_word]

    @cached_property
    def units_by_group(self) -> list[np.ndarray]:
        return split_by(self.group_of_unit, len(self.groups))

    @cached_property
    def checksums(self) -> list[str]:
        return [checksum(text) for text in self.texts]

    def has(self, name: str) -> bool:
        return any(text.has(name) for text in self.texts)

    def texts_with(self, name: str) -> np.ndarray:
        """Flag the texts whose language has that value, though a text may have no instance."""
        languages = {text.language for text in self.texts if text.has(name)}
        return np.array([name == "lemma" or text.language in languages for text in self.texts])

    def coded(self, name: str) -> Coded:
        """The distinct values of a column, and each word's place among them.

        Where a word has no lemma, its spelling stands in.
        """
        if name not in self._coded:
            columns = (
                lemmas_of(text, rows) if name == "lemma" else text.column(name, rows)
                for text, rows in zip(self.texts, self.rows, strict=True)
            )
            self._coded[name] = coded(chain.from_iterable(columns))
        return self._coded[name]

    @cached_property
    def topic_lemmas(self) -> Coded:
        """As `coded`, for the lemma of the word that each metaphor is about."""
        pairs = zip(self.texts, self.rows, strict=True)
        return coded(chain.from_iterable(topic_lemmas_of(text, rows) for text, rows in pairs))

    def by_text(self, chosen: np.ndarray) -> np.ndarray:
        """How many of the chosen words each text has."""
        return np.bincount(self.text_of_word[chosen], minlength=len(self.texts))

    def by_unit(self, counts: Any) -> Any:
        """Add up counts whose last axis is the texts, so that it is the units."""
        places = (np.arange(len(self.texts)), self.unit_of_text)
        return counts @ sparse.csr_array((np.ones(len(self.texts)), places))

    def locate(self, word: int) -> tuple[int, int]:
        """The number of a word's text, and its row there."""
        text = int(self.text_of_word[word])
        return text, int(self.rows[text][word - self.firsts[text]])

    def word_at(self, text: int, row: int) -> int:
        """The number of the word in that row, or of the next word if the row is punctuation."""
        return int(self.firsts[text] + self.rows[text].searchsorted(row))


def can_be_mapped(text: MarkedDocument, min_salience: float) -> np.ndarray:
    """Flag those of a text's words that findings on mappings count, if they are marked.

    They are the content words, and any other with a source or a target. Light words such as "make"
    are left out, as are words with the same source and target, and those with a salience under
    the level. Marks with no salience are kept.
    """
    names = ("is_content", "domain_family", "target_domain")
    content, sources, targets = (np.array(text.column(name), object) for name in names)
    could_map = content.astype(bool) | sources.astype(bool) | targets.astype(bool)
    is_dead = np.array(text.column("salience"), float) < min_salience
    is_empty = sources == GENERAL_FAMILY
    for row in np.flatnonzero(targets.astype(bool)):
        is_empty[row] |= (targets[row], sources[row]) in OWN_SOURCES.items()
    return (could_map & ~is_dead & ~is_empty)[text.is_word]


def lemmas_of(text: MarkedDocument, rows: np.ndarray) -> list[str]:
    lemmas = text.column("lemma", rows)
    if None not in lemmas:
        return lemmas
    return [lemma or lookup_key(word) for lemma, word in zip(lemmas, text.words(rows), strict=True)]


def topic_lemmas_of(text: MarkedDocument, rows: np.ndarray) -> list[str | None]:
    topics = text.rows_pointed_at("topic", rows)
    lemmas = iter(lemmas_of(text, topics[topics >= 0]))
    return [next(lemmas).lower() if row >= 0 else None for row in topics.tolist()]


def checksum(text: MarkedDocument) -> str:
    """Hash the words and their places, which are the same in a text and in its saved marks."""
    rows = np.flatnonzero(text.is_word)
    content = "\0".join(text.words(rows)) + str(text.starts[rows].tolist())
    return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()


def coded(values: Iterable[Any]) -> Coded:
    """The distinct values, in the order in which they come, and each value's place among them."""
    places: dict[Any, int] = {}
    codes = np.fromiter((places.setdefault(value, len(places)) for value in values), np.int64)
    return list(places), codes


def split_by(codes: np.ndarray, count: int) -> list[np.ndarray]:
    """For each code below `count`, the places that have it, in order."""
    ends = np.cumsum(np.bincount(codes, minlength=count))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])


def natural_order(name: str) -> tuple[list[Any], str]:
    """A key that sorts the numbers in a name by their value: week 2 comes before week 10."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name

"""The words of some texts, without the punctuation, numbered through all of them."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from metaphor_allennlp.core.labels.domains import GENERAL_FAMILY
from metaphor_allennlp.core.labels.mapping_names import OWN_SOURCES
from metaphor_allennlp.core.marks.coding import Coded, Dictionary, as_they_come
from metaphor_allennlp.core.marks.text_table import TextTable
from metaphor_allennlp.core.text.normalising import lookup_key


class Levels(NamedTuple):
    """The lowest salience and mapping score that a study counts: see docs/word-values.md."""

    salience: float = 0.5
    mapping_score: float = 0.4


USUAL_LEVELS = Levels()


class Words:
    """An array here has an entry for each word, but `sizes` and `firsts` have one for each text."""

    def __init__(self, texts: TextTable, levels: Levels = USUAL_LEVELS) -> None:
        self.texts, self.levels = texts, levels
        self.tokens = np.flatnonzero(texts.columns["is_word"]).astype(np.int32)
        edges = self.words_from(texts.token_edges)
        self.firsts, self.sizes = edges[:-1], np.diff(edges)
        self.marked = self.column("is_metaphor")
        self._coded: dict[str, Coded] = {}
        self._languages_with: dict[str, set[str]] = {}

    def words_from(self, tokens: Any) -> np.ndarray:
        """Give the number of each token's word, or of the next word if it is punctuation."""
        return self.tokens.searchsorted(np.asarray(tokens, np.int32))

    def column(self, key: str) -> np.ndarray:
        return self.among_words(self.texts.columns[key])

    def among_words(self, by_token: np.ndarray) -> np.ndarray:
        return by_token[self.texts.columns["is_word"]]

    @cached_property
    def text_of_word(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.texts), dtype=np.int32), self.sizes)

    @cached_property
    def sentence_edges(self) -> np.ndarray:
        """The first word of each sentence that has any, and then the number of words."""
        edges = self.words_from(self.texts.sentence_tokens)
        return edges[np.diff(edges, prepend=-1) > 0]

    @cached_property
    def judged(self) -> np.ndarray:
        return self.among_words(~np.isnan(self.texts.columns["scores"]))

    @cached_property
    def is_content(self) -> np.ndarray:
        return self.having("is_content")

    @cached_property
    def can_be_mapped(self) -> np.ndarray:
        """Flag the words that findings on sources and on targets count, if they are marked.

        They are the content words, and any other with a source or a target. Light words such as
        "make" are left out, as are words with the same source and target, and those with a salience
        under the level. Marks with no salience are kept.
        """
        texts = self.texts
        sources, source_of = texts.coded("domain_family")
        targets, target_of = texts.coded("target_domain")
        own = [OWN_SOURCES.get(target, GENERAL_FAMILY) for target in targets]
        is_empty = np.array([[each in (GENERAL_FAMILY, same) for each in sources] for same in own])
        could = texts.where("is_content") | texts.where("domain_family")
        could |= texts.where("target_domain")
        is_dead = self._under("salience", self.levels.salience)
        return self.among_words(could & ~is_dead & ~is_empty[target_of, source_of])

    @cached_property
    def can_be_paired(self) -> np.ndarray:
        """Flag the words that a mapping counts, if they are marked. The model must be sure enough.

        Sources and targets alone are counted without that test. Otherwise texts of which the model
        is less sure would seem to have less of every domain.
        """
        has_both = self.having("domain_family") & self.having("target_domain")
        is_unsure = self._under("mapping_score", self.levels.mapping_score)
        return self.can_be_mapped & has_both & ~self.among_words(is_unsure)

    def _under(self, name: str, level: float) -> np.ndarray:
        return self.texts.where(name, lambda value: value is not None and value < level)

    @cached_property
    def mapped(self) -> np.ndarray:
        return self.marked & self.can_be_mapped

    @cached_property
    def in_a_mapping(self) -> np.ndarray:
        return self.marked & self.can_be_paired

    def having(self, name: str) -> np.ndarray:
        """Flag the words that have a value in that column."""
        return self.among_words(self.texts.where(name))

    def languages_with(self, name: str) -> set[str]:
        if name not in self._languages_with:
            self._languages_with[name] = self.texts.languages_with(name)
        return self._languages_with[name]

    def has(self, name: str) -> bool:
        return bool(self.languages_with(name))

    def texts_with(self, name: str) -> np.ndarray:
        """Flag the texts whose language has that value, though a text may have no instance."""
        languages = self.languages_with(name)
        return np.array([name == "lemma" or k.language in languages for k in self.texts.kinds])

    def coded(self, name: str) -> Coded:
        """The distinct values of a column, and each word's place among them.

        Where a word has no lemma, its spelling stands in.
        """
        if name not in self._coded:
            if name == "lemma":
                values, codes = self._lemmas(self.tokens)
            else:
                values, by_token = self.texts.coded(name)
                codes = self.among_words(by_token)
            self._coded[name] = as_they_come(values, codes)
        return self._coded[name]

    def _lemmas(self, tokens: np.ndarray) -> Coded:
        values, codes = self.texts.coded("lemma")
        codes = codes[tokens]
        if not len(without := np.flatnonzero(np.array([not each for each in values])[codes])):
            return values, codes
        lemmas, codes = Dictionary(values), codes.astype(np.uint32)
        for words in np.array_split(without, 1 + len(without) // 100_000):
            codes[words] = lemmas.codes(map(lookup_key, self.texts.words(tokens[words])))
        return lemmas.listed(), codes

    @cached_property
    def topic_lemmas(self) -> Coded:
        """As `coded`, for the lemma of the word that each metaphor is about."""
        words = np.flatnonzero(self.among_words(self.texts.coded("topic")[1]))
        lemmas, codes = self._lemmas(self.texts.pointed_at("topic", self.tokens[words]))
        names = Dictionary([None])
        numbers = names.codes(lemma and lemma.lower() for lemma in lemmas)
        found = np.zeros(len(self.tokens), numbers.dtype)
        found[words] = numbers[codes]
        return names.listed(), found

    def expression_starts(self, words: np.ndarray) -> np.ndarray:
        """Give the first word of each word's expression, or -1."""
        tokens = self.texts.span_starts("expression", self.tokens[words])
        return np.where(tokens < 0, -1, self.words_from(tokens))

    def expressions_of(self, words: np.ndarray) -> np.ndarray:
        """Give a number that the words of one expression share. A word outside any is its own."""
        return np.where((starts := self.expression_starts(words)) < 0, words, starts)

    def by_text(self, chosen: np.ndarray) -> np.ndarray:
        """How many of the chosen words each text has."""
        return np.bincount(self.text_of_word[chosen], minlength=len(self.texts))

    def locate(self, word: int) -> tuple[int, int]:
        """The number of a word's text, and its row there."""
        text = int(self.text_of_word[word])
        return text, int(self.tokens[word] - self.texts.token_edges[text])

    def word_at(self, text: int, row: int) -> int:
        """The number of the word in that row, or of the next word if the row is punctuation."""
        return int(self.words_from(self.texts.token_edges[text] + row))

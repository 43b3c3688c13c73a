"""The texts of a study, with their words in one run of columns."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from metaphor_allennlp.detection.word_table import WordTable, coded

_ALL = slice(None)


class Corpus:
    """A word is known by its number, which counts through all the texts. No text is empty."""

    def __init__(self, texts: Sequence[WordTable], groups: Sequence[str]) -> None:
        self.texts = texts
        self.groups = sorted(set(groups))
        numbers = {name: number for number, name in enumerate(self.groups)}
        self.group_of_text = np.array([numbers[name] for name in groups])
        self.sizes = np.array([len(text) for text in texts])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.text_of_word = np.repeat(np.arange(len(texts)), self.sizes)
        self.marked = np.concatenate([text.marked for text in texts])

    @cached_property
    def stratum_of_word(self) -> np.ndarray:
        """Each group has one for its unmarked words and then one for its marked words. The words
        that were not judged come last."""
        judged = ~np.isnan(np.concatenate([text.scores for text in self.texts]))
        own = 2 * self.group_of_text[self.text_of_word] + self.marked
        return np.where(judged, own, 2 * len(self.groups))

    def by_stratum(self, chosen: list[int] | slice = _ALL) -> np.ndarray:
        """How many of the chosen words each stratum has, as (groups, 2)."""
        counts = np.bincount(self.stratum_of_word[chosen], minlength=2 * len(self.groups) + 1)
        return counts[:-1].reshape(-1, 2)

    def has(self, name: str) -> bool:
        return any(name in text.values for text in self.texts)

    def texts_with(self, name: str) -> np.ndarray:
        """Whether each text's language has that value. A word's domain may be None by itself."""
        languages = {text.language for text in self.texts if name in text.values}
        return np.array([name == "lemma" or text.language in languages for text in self.texts])

    def coded(self, name: str) -> tuple[list[str | None], np.ndarray]:
        return coded(chain.from_iterable(text.column(name) for text in self.texts))

    def by_text(self, chosen: np.ndarray) -> np.ndarray:
        """How many of the chosen words each text has."""
        return np.bincount(self.text_of_word[chosen], minlength=len(self.texts))

    def locate(self, word: int) -> tuple[int, int]:
        """The number of its text, and its place there."""
        text = int(self.text_of_word[word])
        return text, int(word - self.firsts[text])

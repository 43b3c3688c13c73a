"""The words of a study, with the groups and the units of its texts."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from metaphor_allennlp.core.marks.coding import coded, split_by
from metaphor_allennlp.core.marks.text_table import TextTable
from metaphor_allennlp.study.copies import copied_words
from metaphor_allennlp.study.words import USUAL_LEVELS, Levels, Words


class Corpus(Words):
    """Texts in groups, none of them empty. `checked` lists the words that a person labelled.

    A unit is a set of texts of one group that is taken as independent of the others, such as one
    speaker's. Without `units`, each text is one.
    """

    def __init__(
        self,
        texts: TextTable,
        groups: Sequence[str],
        units: Sequence[Any] | None = None,
        checked: Iterable[int] = (),
        levels: Levels = USUAL_LEVELS,
        count_copies: bool = False,
    ) -> None:
        super().__init__(texts, levels)
        self.count_copies = count_copies
        self.groups = sorted(set(groups), key=natural_order)
        numbers = {name: number for number, name in enumerate(self.groups)}
        self.group_of_text = np.array([numbers[name] for name in groups])
        cells, self.unit_of_text = coded(zip(groups, units or range(len(texts)), strict=True))
        self.speaker_of_text = coded(units or range(len(texts)))[1]  # The same in every group.
        self.group_of_unit = np.array([numbers[group] for group, _ in cells])
        self.checked = np.zeros_like(self.marked)
        self.checked[list(checked)] = True

    @cached_property
    def is_copy(self) -> np.ndarray:
        """Flag the words that repeat an earlier text, and which the tests leave out."""
        if self.count_copies:
            return np.zeros_like(self.marked)
        return copied_words(self.coded("lemma")[1], self.text_of_word, self.sentence_edges)

    @cached_property
    def sizes_without_copies(self) -> np.ndarray:
        return self.sizes - self.by_text(self.is_copy)

    def group_of(self, words: np.ndarray) -> np.ndarray:
        """Give the group of each of some words, which are numbers or flags."""
        return self.group_of_text[self.text_of_word[words]]

    def by_group(self, words: np.ndarray) -> np.ndarray:
        return np.bincount(self.group_of(words), minlength=len(self.groups))

    @cached_property
    def units_by_group(self) -> list[np.ndarray]:
        return split_by(self.group_of_unit, len(self.groups))

    def by_unit(self, counts: Any) -> Any:
        """Add up counts whose last axis is the texts, so that it is the units."""
        if len(self.group_of_unit) == len(self.texts):
            return counts.astype(float)
        places = (np.arange(len(self.texts)), self.unit_of_text)
        return counts @ sparse.csr_array((np.ones(len(self.texts)), places))


def natural_order(name: str) -> tuple[list[Any], str]:
    """A key that sorts the numbers in a name by their value: week 2 comes before week 10."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name

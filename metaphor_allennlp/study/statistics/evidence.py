"""What the tests count: each passage once, each speaker once, and a mapping within its target."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics.items import Items
from metaphor_allennlp.study.statistics.permutation import RateComparison

LEMMAS_DROPPED = 2  # A finding survives if it holds without so many of its commonest lemmas.


def counts_by_text(
    items: Items, chosen: Sequence[int], dropped: np.ndarray | None = None
) -> tuple[sparse.csr_array, sparse.csr_array | None]:
    """Count the chosen items' marks as (items, texts), without copies or the `dropped` words.

    For mappings, the second array has the marks of every mapping with the same target.
    """
    targets = items.targets
    needed = chosen if targets is None else np.flatnonzero(np.isin(targets, targets[chosen]))
    places = np.concatenate([items.places[item] for item in needed])
    kept = ~items.corpus.is_copy[items.words[places]]
    if dropped is not None:
        kept &= ~np.isin(items.words[places], dropped, assume_unique=True, kind="sort")
    words, codes = items.words[places[kept]], items.codes[places[kept]]
    counts = items.by_text(words, codes)[chosen]
    if items.targets is None:
        return counts, None
    return counts, items.by_text(words, items.targets[codes])[items.targets[chosen]]


def of_commonest_lemmas(items: Items, item: int, among: np.ndarray | None = None) -> np.ndarray:
    """Give an item's marks that have its commonest lemmas. Those are counted `among` some texts."""
    marks, lemmas = items.words[items.places[item]], items.corpus.coded("lemma")[1]
    counted = marks if among is None else marks[among[items.corpus.text_of_word[marks]]]
    commonest = np.argsort(-np.bincount(lemmas[counted]), kind="stable")[:LEMMAS_DROPPED]
    return marks[np.isin(lemmas[marks], commonest)]


class Evidence:
    """Each item's count in each text. A mapping has its excess over its usual share of its target.

    So a group that only speaks more of money has no key mapping.
    """

    def __init__(self, parts: Sequence[tuple[Items, Sequence[int]]]) -> None:
        self._corpus: Corpus = parts[0][0].corpus
        self._sizes = self._corpus.sizes_without_copies * parts[0][0].eligible
        rows, variances = zip(*(self._counted(*part) for part in parts), strict=True)
        self._counts, self._variances = sparse.vstack(rows).tocsr(), np.concatenate(variances)
        self._sides = lru_cache(1)(self._sides_of)
        self._last: tuple[np.ndarray, RateComparison] | None = None

    def _counted(
        self, items: Items, chosen: Sequence[int], dropped: np.ndarray | None = None
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """Give the items' counts by text, and the least variance of a word for each."""
        counts, wholes = counts_by_text(items, chosen, dropped)
        found = counts.sum(axis=1)
        shares = 0 * found if wholes is None else found / np.maximum(wholes.sum(axis=1), 1)
        rows = counts if wholes is None else counts - wholes * shares[:, None]
        return rows, found * (1 - shares) / self._sizes.sum()

    def _sides_of(self, group: int) -> tuple[sparse.csr_array, np.ndarray]:
        """Give a matrix that adds up each speaker's texts on each side, and flag the group's."""
        corpus, texts = self._corpus, np.flatnonzero(self._sizes)
        sides = corpus.group_of_text[texts] == group
        cells, units = np.unique(2 * corpus.speaker_of_text[texts] + sides, return_inverse=True)
        shape = (len(self._sizes), len(cells))
        places = texts.astype(np.int32), units.astype(np.int32)
        return sparse.csr_array((np.ones(len(texts)), places), shape), cells % 2 == 1

    def comparison(self, group: int) -> tuple[RateComparison, np.ndarray]:
        """The flags mark the group's own units."""
        adding, inside = self._sides(group)
        if self._last is None or not np.array_equal(adding.indices, self._last[0]):
            made = RateComparison(self._counts @ adding, self._sizes @ adding, self._variances)
            self._last = adding.indices, made
        return self._last[1], inside

    def z_without(self, items: Items, item: int, dropped: np.ndarray, group: int) -> float:
        """Give the statistic that an item would have without some of its marks."""
        adding, inside = self._sides(group)
        counts, least = self._counted(items, [item], dropped)
        comparison = RateComparison(counts @ adding, self._sizes @ adding, least)
        return comparison.z(np.flatnonzero(inside)[None])[0, 0]

"""What the tests count: each passage once, each speaker once, and a mapping within its target."""

from collections.abc import Sequence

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
    kept = ~items.corpus.is_copy[items.words]
    if dropped is not None:
        kept &= ~np.isin(items.words, dropped)
    words, codes = items.words[kept], items.codes[kept]
    counts = items.by_text(words, codes)[chosen]
    if items.targets is None:
        return counts, None
    return counts, items.by_text(words, items.targets[codes])[items.targets[chosen]]


def of_commonest_lemmas(items: Items, item: int, among: np.ndarray | None = None) -> np.ndarray:
    """Give an item's marks that have its commonest lemmas. Those are counted `among` some texts."""
    marks, lemmas = items.words[items.codes == item], items.corpus.coded("lemma")[1]
    counted = marks if among is None else marks[among[items.corpus.text_of_word[marks]]]
    commonest = np.argsort(-np.bincount(lemmas[counted]), kind="stable")[:LEMMAS_DROPPED]
    return marks[np.isin(lemmas[marks], commonest)]


class Evidence:
    """Each item's count in each text. A mapping has its excess over its usual share of its target.

    So a group that only speaks more of money has no key mapping.
    """

    def __init__(
        self, parts: Sequence[tuple[Items, Sequence[int]]], dropped: np.ndarray | None = None
    ) -> None:
        self._corpus: Corpus = parts[0][0].corpus
        self._sizes = self._corpus.sizes_without_copies * parts[0][0].eligible
        rows, variances = [], []
        for items, chosen in parts:
            counts, wholes = counts_by_text(items, chosen, dropped)
            found = counts.sum(axis=1)
            shares = 0 * found if wholes is None else found / np.maximum(wholes.sum(axis=1), 1)
            rows.append(counts if wholes is None else counts - wholes * shares[:, None])
            variances.append(found * (1 - shares) / self._sizes.sum())
        self._counts, self._variances = sparse.vstack(rows).tocsr(), np.concatenate(variances)
        self._last: tuple[np.ndarray, RateComparison] | None = None

    def comparison(self, group: int) -> tuple[RateComparison, np.ndarray]:
        """Add up the texts of each speaker on each side. The flags mark the group's own units."""
        corpus, texts = self._corpus, np.flatnonzero(self._sizes)
        sides = corpus.group_of_text[texts] == group
        cells, units = np.unique(2 * corpus.speaker_of_text[texts] + sides, return_inverse=True)
        if self._last is None or not np.array_equal(units, self._last[0]):
            shape = (len(self._sizes), len(cells))
            adding = sparse.csr_array((np.ones(len(texts)), (texts, units)), shape)
            made = RateComparison(self._counts @ adding, self._sizes @ adding, self._variances)
            self._last = units, made
        return self._last[1], cells % 2 == 1

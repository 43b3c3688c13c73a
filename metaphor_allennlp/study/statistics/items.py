"""The things that a study counts among the marks: lemmas, domains, mappings and users' codes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from metaphor_allennlp.core.labels.mapping_names import mapping_name
from metaphor_allennlp.core.marks.coding import Coded, split_by
from metaphor_allennlp.core.marks.columns import COLUMNS
from metaphor_allennlp.study.corpus import Corpus

SOURCE, TARGET, MAPPING = "domain_family", "target_domain", "mapping"

_COMMONEST = 5


@dataclass(frozen=True, eq=False)
class Items:
    """The items of one `kind`. `words` are the marks that count, and `codes` their items.

    `eligible` flags the texts that can have such items: not all values exist in all languages.
    For mappings, `targets` has a number for each item, which those with one target share.
    """

    corpus: Corpus
    kind: str
    names: list[str]
    words: np.ndarray
    codes: np.ndarray
    eligible: np.ndarray
    targets: np.ndarray | None = None

    @cached_property
    def counts(self) -> sparse.csr_array:
        """The marks, as (items, texts)."""
        return self.by_text(self.words, self.codes)

    @cached_property
    def text_sizes(self) -> np.ndarray:
        return self.corpus.sizes * self.eligible

    def by_text(self, words: np.ndarray, codes: np.ndarray) -> sparse.csr_array:
        places = (codes.astype(np.int32), self.corpus.text_of_word[words])
        shape = (len(self.names), len(self.corpus.texts))
        return sparse.csr_array((np.ones(len(words)), places), shape=shape)

    @cached_property
    def marks(self) -> dict[tuple[int, int], np.ndarray]:
        """The marks of each group and item that has any."""
        cells = self.corpus.group_of(self.words) * len(self.names) + self.codes
        found, places = np.unique(cells, return_inverse=True)
        parts = split_by(places, len(found))
        return {
            divmod(cell, len(self.names)): self.words[part]
            for cell, part in zip(found.tolist(), parts, strict=False)
        }

    @cached_property
    def places(self) -> list[np.ndarray]:
        """For each item, the places of its marks among `words`."""
        return split_by(self.codes, len(self.names))

    def marks_of(self, group: int, item: int) -> np.ndarray:
        return self.marks.get((group, item), self.words[:0])


def all_items(corpus: Corpus, categories: Iterable[str] = ()) -> dict[str, Items]:
    """Every kind of item of which the corpus has any."""
    declared = [name for name, column in COLUMNS.items() if column.keyness]
    found = {name: items_of(corpus, name) for name in [*declared, SOURCE, TARGET, *categories]}
    found[MAPPING] = _mappings(found[TARGET], found[SOURCE])
    return {kind: items for kind, items in found.items() if items.names}


def mappings_of(corpus: Corpus) -> Items | None:
    found = _mappings(items_of(corpus, TARGET), items_of(corpus, SOURCE))
    return found if found.names else None


def items_of(corpus: Corpus, name: str) -> Items:
    values, codes = corpus.coded(name)
    counted = corpus.mapped if name in ("domain", SOURCE, TARGET) else corpus.marked
    has_value = np.array(list(map(bool, values)))[codes]
    words = np.flatnonzero(counted & has_value).astype(np.int32)
    present, own_codes = np.unique(codes[words], return_inverse=True)
    names = [str(values[code]) for code in present.tolist()]
    return Items(corpus, name, names, words, own_codes.astype(np.int32), corpus.texts_with(name))


def _mappings(targets: Items, sources: Items) -> Items:
    words = np.flatnonzero(targets.corpus.in_a_mapping).astype(np.int32)
    of_target, of_source = (side.words.searchsorted(words) for side in (targets, sources))
    width = len(sources.names)
    pairs = targets.codes[of_target].astype(int) * width + sources.codes[of_source]
    numbers, codes = np.unique(pairs, return_inverse=True)
    present = np.column_stack(divmod(numbers, max(width, 1)))
    names = [mapping_name(targets.names[t], sources.names[s]) for t, s in present.tolist()]
    eligible = targets.eligible & sources.eligible
    of_item = np.unique(present[:, 0], return_inverse=True)[1]
    return Items(targets.corpus, MAPPING, names, words, codes.astype(np.int32), eligible, of_item)


def commonest(column: Coded, words: np.ndarray) -> str:
    """The commonest values among some words, as in `attack (12), fight (7)`."""
    values, codes = column
    return with_counts(values[code] for code in codes[words].tolist())


def with_counts(values: Iterable[str | None]) -> str:
    counts = Counter(filter(None, values)).most_common(_COMMONEST)
    return ", ".join(f"{value} ({count})" for value, count in counts)


def share_having(items: Items) -> float:
    """Give the share of the metaphors counted by domain that have an item of this kind."""
    counted = items.corpus.mapped
    return float(counted[items.words].sum() / max(counted.sum(), 1))


def shares_without(corpus: Corpus, items: Items) -> Sequence[float | None]:
    """Give, for each group, the share of those metaphors that have no item of this kind."""
    without = corpus.mapped.copy()
    without[items.words] = False
    pairs = zip(*(corpus.by_group(each).tolist() for each in (without, corpus.mapped)), strict=True)
    return [round(part / whole, 3) if whole else None for part, whole in pairs]


def dispersion(counts: np.ndarray, shares: np.ndarray) -> float | None:
    """Gries's DP, from the counts in the texts that have an item and those texts' share of words.

    DP is half the sum of the absolute differences, and so the sum of those above 0.
    """
    if not (total := counts.sum()):
        return None
    return round(float(np.maximum(counts / total - shares, 0).sum()), 3)

"""The metaphorical lemmas and domains that mark a group out from the other texts.

The test deals whole texts to the groups at random. Tests that count words as independent, such as
log-likelihood, take one speech's subject for a difference between the groups.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from tqdm import tqdm

from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.intervals import FEWEST_TEXTS
from metaphor_allennlp.study.rates import Row

KINDS = ("lemma", "domain", "domain_family")
COLUMNS = (
    *("group", "kind", "item", "metaphors", "rate", "other_metaphors", "other_rate", "log_ratio"),
    *("z", "p_adjusted", "significant", "texts_with", "texts", "dispersion"),
)
FEWEST_USES = 5
LEVEL = 0.05
SHUFFLES = 5000
METHOD = (
    "two-sided permutation test over texts, with Westfall and Young's "
    "step-down correction over items and Bonferroni's over groups and kinds of item"
)
_CELLS_AT_ONCE = 2_000_000
_SETTLED = 500  # Once so many shuffles have matched the strongest item, no p is near the level.


class Uses(NamedTuple):
    """`counts` is (items, texts), over those `texts` of the corpus that can have such items."""

    kind: str
    items: list[str]
    counts: sparse.csr_array
    texts: np.ndarray


def uses(corpus: Corpus) -> Iterator[Uses]:
    """Of the items that are marked often enough, and in enough texts, to be tested."""
    for kind in KINDS:
        names, codes = corpus.coded(kind)
        places = (codes[corpus.marked], corpus.text_of_word[corpus.marked])
        shape = (len(names), len(corpus.texts))
        counts = sparse.csr_array((np.ones(len(places[0])), places), shape=shape)
        enough = (counts.sum(axis=1) >= FEWEST_USES) & (np.diff(counts.indptr) >= FEWEST_TEXTS)
        kept = [number for number in np.flatnonzero(enough) if names[number]]
        if kept:
            texts = np.flatnonzero(corpus.texts_with(kind))
            yield Uses(kind, [str(names[n]) for n in kept], counts[kept][:, texts], texts)


def keyness_rows(
    found: list[Uses], sizes: np.ndarray, group_of_text: np.ndarray, groups: list[str], seed: int
) -> list[Row]:
    """By group, and there from the most overused item to the most underused."""
    is_pair = len(groups) == 2  # That is one comparison, seen from either side.
    tests = [
        (name, each, inside)
        for number, name in enumerate(groups[:1] if is_pair else groups)
        for each in found
        for inside in [group_of_text[each.texts] == number]
        if min(inside.sum(), (~inside).sum()) >= FEWEST_TEXTS
    ]
    shuffles = max(SHUFFLES, round(5 * len(tests) / LEVEL))
    rows: list[Row] = []
    for name, each, inside in tqdm(tests, "keyness", leave=False, disable=None, delay=2):
        words = sizes[each.texts]
        z, p = _tested(each.counts, words, inside, shuffles, seed)
        p = np.minimum(1, p * len(tests))
        rows += _rows(name, each, words, inside, z, p)
        if is_pair:
            rows += _rows(groups[1], each, words, ~inside, -z, p)
    return sorted(rows, key=lambda row: (row["group"], -row["z"], row["kind"], row["item"]))


def _tested(
    counts: sparse.csr_array, words: np.ndarray, inside: np.ndarray, shuffles: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each item's z, and the share of shuffles in which it or any weaker item does as well.

    A text's residual is its count less what its length predicts, over the root of its length. So
    it has the same mean and spread in a group of long texts as in one of short texts.
    """
    size, chosen, roots = len(words), min(inside.sum(), (~inside).sum()), np.sqrt(words)
    shares = counts.sum(axis=1) / words.sum()
    scaled = sparse.csr_array(counts / roots)
    means = (scaled.sum(axis=1) - shares * roots.sum()) / size
    squares = scaled.power(2).sum(axis=1) - shares * counts.sum(axis=1) - size * means**2
    spread = np.sqrt(np.maximum(squares, 1e-12) * chosen * (size - chosen) / size / (size - 1))
    by_text = scaled.T.tocsr()

    def z_of(members: np.ndarray) -> np.ndarray:
        """(shuffles, texts of the group) to (shuffles, items)."""
        edges = np.arange(0, members.size + 1, members.shape[1])
        flags = sparse.csr_array(
            (np.ones(members.size), members.ravel(), edges), (len(members), size)
        )
        expected = np.outer(roots[members].sum(axis=1), shares) + members.shape[1] * means
        return ((flags @ by_text).toarray() - expected) / spread

    z = z_of(np.flatnonzero(inside)[None])[0]
    order = np.argsort(np.abs(z))
    generator, reached = np.random.default_rng(seed), np.ones(len(z))
    done, step = 0, min(_SETTLED, max(1, _CELLS_AT_ONCE // max(chosen, len(z))))
    while done < shuffles and reached[-1] <= _SETTLED:
        members = np.array([generator.choice(size, chosen, replace=False) for _ in range(step)])
        done += step
        highest = np.maximum.accumulate(np.abs(z_of(members))[:, order], axis=1)
        reached += (highest >= np.abs(z[order]) - 1e-6).sum(axis=0)
    p = np.empty(len(z))
    p[order] = np.maximum.accumulate(reached[::-1])[::-1] / (done + 1)
    return z, p


def _rows(
    group: str, found: Uses, words: np.ndarray, inside: np.ndarray, z: np.ndarray, p: np.ndarray
) -> Iterator[Row]:
    here, there = (found.counts[:, np.flatnonzero(side)] for side in (inside, ~inside))
    count, other = here.sum(axis=1), there.sum(axis=1)
    size, other_size = words[inside].sum(), words[~inside].sum()
    log_ratio = np.log2(np.maximum(count, 0.5) / size * other_size / np.maximum(other, 0.5))
    spread, other_spread = np.diff(here.indptr), np.diff(there.indptr)
    significant = (p < LEVEL) & (np.where(z > 0, spread, other_spread) >= FEWEST_TEXTS)
    expected = words[inside] / size
    for n, item in enumerate(found.items):
        cut = slice(here.indptr[n], here.indptr[n + 1])
        # Gries's DP, which is half the absolute differences and so the sum of those above 0.
        excess = np.maximum(here.data[cut] / max(count[n], 1) - expected[here.indices[cut]], 0)
        values = (
            *(group, found.kind, item, int(count[n]), _rounded(1000 * count[n] / size)),
            *(int(other[n]), _rounded(1000 * other[n] / other_size), _rounded(log_ratio[n])),
            *(_rounded(z[n]), _rounded(p[n], 4), int(significant[n]), int(spread[n])),
            *(len(expected), _rounded(excess.sum()) if count[n] else None),
        )
        yield dict(zip(COLUMNS, values, strict=True))


def _rounded(value: float, digits: int = 3) -> float:
    return round(float(value), digits) + 0.0  # Adding 0 turns -0.0 into 0.0.

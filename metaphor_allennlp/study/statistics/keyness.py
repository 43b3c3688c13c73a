"""Keyness: the mappings, domains and lemmas that mark a group out from the other texts.

The test deals whole units to the groups at random. Tests that count words as independent, such as
log-likelihood, take one speech's subject for a difference between the groups.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics import intervals
from metaphor_allennlp.study.statistics.evidence import Evidence, of_commonest_lemmas
from metaphor_allennlp.study.statistics.intervals import FEWEST_UNITS, Row, rounded
from metaphor_allennlp.study.statistics.items import Items, commonest, dispersion, shares_without
from metaphor_allennlp.study.statistics.permutation import RateComparison

_OF_LEMMAS = (
    *("is_content", "uses", "other_uses", "metaphorical_share", "other_metaphorical_share"),
    "differs",
)
COLUMNS = (
    *("group", "kind", "item", "metaphors", "rate", "other_metaphors", "other_rate", "log_ratio"),
    *("z", "p_adjusted", "significant", "texts_with", "texts", "dispersion", "units_with"),
    *("log_likelihood", "checked_metaphors", *_OF_LEMMAS, "lemmas", "share_with_none"),
    *("share_of_target", "other_share_of_target", "survives"),
)
FEWEST_USES = 5
LEVEL = 0.05
SHUFFLES, FEWEST_SHUFFLES = 5000, 1000
_MOST_ADDITIONS = 10**9  # A test that would take more additions than this gets fewer shuffles.
_WORDS_AT_ONCE = 2_000_000
MANY_GROUPS, FEWEST_WORDS = 20, 2000  # Among more groups than this, smaller ones are not tested.
METHOD = (
    "two-sided studentised permutation test over units, with Westfall and Young's step-down "
    "correction over items and Bonferroni's over groups"
)


def tested_groups(corpus: Corpus) -> list[int]:
    """The groups that are large enough to test, against other texts that are too."""
    units = np.bincount(corpus.group_of_unit)
    enough = (units >= FEWEST_UNITS) & (units.sum() - units >= FEWEST_UNITS)
    if len(corpus.groups) > MANY_GROUPS:
        enough &= np.bincount(corpus.group_of_text, corpus.sizes) >= FEWEST_WORDS
    return np.flatnonzero(enough).tolist()


def can_reach_level(corpus: Corpus, group: int, tested: int) -> bool:
    """Whether the units can be dealt in enough ways for any p to fall below the level."""
    units, own = len(corpus.group_of_unit), len(corpus.units_by_group[group])
    comparisons = 1 if len(corpus.groups) == 2 else tested
    mirrored = 2 if 2 * own == units else 1
    return comb(units, min(own, units - own, 20)) * LEVEL > mirrored * comparisons


class Family:
    """The items that are tested together: those of the kinds that the same texts can have."""

    def __init__(self, kinds: Sequence[Items], fewest_units: int = FEWEST_UNITS) -> None:
        self.corpus = corpus = kinds[0].corpus
        self.text_sizes = kinds[0].text_sizes
        counts = sparse.vstack([items.counts for items in kinds]).tocsr()
        by_unit = sparse.csr_array(corpus.by_unit(counts))
        enough = (counts.sum(axis=1) >= FEWEST_USES) & (np.diff(by_unit.indptr) >= fewest_units)
        members = [(items, item) for items in kinds for item in range(len(items.names))]
        self.members = [members[number] for number in np.flatnonzero(enough)]
        self.units = np.flatnonzero(unit_sizes := corpus.by_unit(self.text_sizes))
        self.words = unit_sizes[self.units]
        self.by_text, self.counts = counts[enough], by_unit[enough][:, self.units]
        parts = [(k, [item for own, item in self.members if own is k]) for k in kinds]
        self._parts = [part for part in parts if part[1]]
        self._without = {k.kind: shares_without(corpus, k) for k in kinds if k.kind != "lemma"}
        lemmas = next((items for items in kinds if items.kind == "lemma"), None)
        self._lemmas = lemmas and _LemmaUses(self, lemmas)

    def inside(self, group: int) -> np.ndarray:
        return self.corpus.group_of_unit[self.units] == group

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self._parts)

    def survives(self, row: Row, number: int, group: int, tests: int) -> int:
        """Test an item again without its commonest lemmas, at the same corrected level."""
        items, item = self.members[number]
        using_more = (self.corpus.group_of_text == group) == (row["z"] > 0)
        dropped = of_commonest_lemmas(items, item, using_more)
        z = self.evidence.z_without(items, item, dropped, group)
        p = self.evidence.comparison(group)[0].p_of(z)
        return int(z * row["z"] > 0 and p * tests < LEVEL)

    def rows(self, group: int, z: np.ndarray, p: np.ndarray) -> Iterator[Row]:
        corpus, inside = self.corpus, self.inside(group)
        texts = np.flatnonzero((corpus.group_of_text == group) & (self.text_sizes > 0))
        here, size = self.by_text[:, texts], self.words[inside].sum()
        count, other_size = here.sum(axis=1), self.words.sum() - size
        other = self.counts.sum(axis=1) - count
        units_with = np.diff(self.counts[:, np.flatnonzero(inside)].indptr)
        other_units_with = np.diff(self.counts.indptr) - units_with
        is_spread = np.where(z > 0, units_with, other_units_with) >= FEWEST_UNITS
        log_ratio = np.log2(np.maximum(count, 0.5) / size * other_size / np.maximum(other, 0.5))
        likelihood = log_likelihood(count, size, other, other_size)
        text_shares = self.text_sizes[texts] / size
        significant = (p < LEVEL) & is_spread & (z * log_ratio > 0)
        shares = {
            k.kind: _shares_of_targets(k, group) for k, _ in self._parts if k.targets is not None
        }
        of_lemmas = self._lemmas.cells(inside, significant) if self._lemmas else {}
        for number, (items, item) in enumerate(self.members):
            texts_with, in_texts = _row(here, number)
            marks = items.marks_of(group, item)
            row = dict.fromkeys(COLUMNS) | {
                "group": corpus.groups[group],
                "kind": items.kind,
                "item": items.names[item],
                "metaphors": int(count[number]),
                "rate": rounded(1000 * count[number] / size),
                "other_metaphors": int(other[number]),
                "other_rate": rounded(1000 * other[number] / other_size),
                "log_ratio": rounded(log_ratio[number]),
                "z": rounded(z[number]),
                "p_adjusted": rounded(p[number], 4),
                "significant": int(significant[number]),
                "texts_with": len(texts_with),
                "texts": len(texts),
                "dispersion": dispersion(in_texts, text_shares[texts_with]),
                "units_with": int(units_with[number]),
                "log_likelihood": rounded(likelihood[number], 2),
                "checked_metaphors": int(corpus.checked[marks].sum()),
            }
            if items.kind == "lemma":
                yield row | of_lemmas[number]
            else:
                lemmas = commonest(corpus.coded("lemma"), marks)
                if items.kind in shares:
                    own_share, other_share = map(rounded, shares[items.kind][:, item])
                    row |= {"share_of_target": own_share, "other_share_of_target": other_share}
                yield row | {"lemmas": lemmas, "share_with_none": self._without[items.kind][group]}


def _shares_of_targets(mappings: Items, group: int) -> np.ndarray:
    """Give each mapping's share of its target's marks, in the group and in the other texts."""
    inside = mappings.corpus.group_of_text == group
    counts = np.array([mappings.counts @ side.astype(float) for side in (inside, ~inside)])
    targets = np.asarray(mappings.targets)
    return counts / np.maximum([np.bincount(targets, each)[targets] for each in counts], 1)


class _LemmaUses:
    """Tells a lemma that is simply used more often from one that is more often metaphorical."""

    def __init__(self, family: Family, lemmas: Items) -> None:
        corpus = family.corpus
        self._numbers = [n for n, (items, _) in enumerate(family.members) if items is lemmas]
        tested = [family.members[number][1] for number in self._numbers]
        values, codes = corpus.coded("lemma")
        place = {name: item for item, name in enumerate(lemmas.names)}
        item_of_lemma = np.array([place.get(value, -1) for value in values])
        is_use = np.isin(item_of_lemma, tested)[codes] & corpus.judged
        starts = range(0, len(codes), _WORDS_AT_ONCE)
        stretches = (n + np.flatnonzero(is_use[n : n + _WORDS_AT_ONCE]) for n in starts)
        uses = sum(lemmas.by_text(words, item_of_lemma[codes[words]]) for words in stretches)
        self._uses = sparse.csr_array(corpus.by_unit(uses))[tested][:, family.units]
        self._marks = family.counts[self._numbers]
        self._words = family.words
        content = np.bincount(lemmas.codes, corpus.is_content[lemmas.words])
        is_content = 2 * content >= np.bincount(lemmas.codes)
        self._is_content = is_content[tested] if corpus.has("is_content") else None

    def cells(self, inside: np.ndarray, significant: np.ndarray) -> dict[int, Row]:
        sides = np.column_stack([inside, ~inside]).astype(float)
        uses, marks = self._uses @ sides, self._marks @ sides
        frequency_z = np.zeros(len(self._numbers))
        if len(key := np.flatnonzero(significant[self._numbers])):
            frequency = RateComparison(self._uses[key], self._words)
            frequency_z[key] = frequency.z(np.flatnonzero(inside)[None])[0]
        found = {}
        for place, number in enumerate(self._numbers):
            pairs = zip(marks[place], uses[place], strict=True)
            shares = [rounded(part / whole) if whole else None for part, whole in pairs]
            differs = (
                self._differs(place, inside, frequency_z[place]) if significant[number] else None
            )
            is_content = None if self._is_content is None else int(self._is_content[place])
            values = (is_content, *map(int, uses[place]), *shares, differs)
            found[number] = dict(zip(_OF_LEMMAS, values, strict=True))
        return found

    def _differs(self, place: int, inside: np.ndarray, frequency_z: float) -> str:
        """`share` or `both` if the 95% interval of the difference in shares excludes 0."""
        (units, uses), (marking, counts) = (_row(each, place) for each in (self._uses, self._marks))
        marks = np.bincount(marking, counts, len(inside))[units]
        marks, uses, inside = marks[None], uses[None], inside[units]
        own, other = (intervals.rates(marks[:, s], uses[:, s])[0] for s in (inside, ~inside))
        _, low, high = intervals.difference(own, other)
        if low is None or high is None or low <= 0 <= high:
            return "frequency"
        return "both" if abs(frequency_z) >= 2 else "share"


def _row(table: sparse.csr_array, number: int) -> tuple[np.ndarray, np.ndarray]:
    """Give the columns in which a row has counts, and those counts."""
    own = slice(*table.indptr[number : number + 2])
    return table.indices[own], table.data[own]


def families_of(kinds: Iterable[Items], fewest_units: int = FEWEST_UNITS) -> list[Family]:
    by_texts: dict[bytes, list[Items]] = {}
    for items in kinds:
        by_texts.setdefault(items.eligible.tobytes(), []).append(items)
    families = (Family(each, fewest_units) for each in by_texts.values())
    return [family for family in families if family.members]


def keyness_rows(corpus: Corpus, kinds: Iterable[Items], seed: int) -> list[Row]:
    """By group, and there from the most overused item to the most underused."""
    if not (groups := tested_groups(corpus)):
        return []
    is_pair = len(corpus.groups) == 2  # That is one comparison, seen from either side.
    tests = [
        (group, family)
        for family in families_of(kinds)
        for group in (groups[:1] if is_pair else groups)
        if has_enough_units(family.evidence.comparison(group)[1])
    ]
    rows: list[Row] = []
    for group, family in tests:
        comparison, inside = family.evidence.comparison(group)
        usual = min(SHUFFLES, max(FEWEST_SHUFFLES, _MOST_ADDITIONS // comparison.size))
        z, p = comparison.test(inside, max(usual, round(5 * len(tests) / LEVEL)), seed)
        p = np.minimum(1, p * len(tests))
        own = list(family.rows(group, z, p))
        for number, row in enumerate(own):
            if row["significant"] and row["kind"] != "lemma":
                row["survives"] = family.survives(row, number, group, len(tests))
        rows += own
        for row, mirrored in zip(own, family.rows(1, -z, p), strict=True) if is_pair else ():
            rows.append(mirrored | {"survives": row["survives"]})
    order = {name: number for number, name in enumerate(corpus.groups)}
    return sorted(rows, key=lambda row: (order[row["group"]], -row["z"], row["kind"], row["item"]))


def has_enough_units(inside: np.ndarray) -> bool:
    return bool(min(inside.sum(), (~inside).sum()) >= FEWEST_UNITS)


def log_likelihood(count: Any, size: float, other: Any, other_size: float) -> np.ndarray:
    """Rayson and Garside's G², which takes every word as independent."""
    share = (count + other) / (size + other_size)
    return 2 * (xlogy(count, count / size / share) + xlogy(other, other / other_size / share))

"""A group's true rate, and the model's precision and recall there, from the checked sample.

The marked and the unmarked words are two strata, and each is sampled at random. So the estimate
assumes nothing of the model: a poor one only makes the interval wider.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from metaphor_allennlp.study.coding.sampling import Sample
from metaphor_allennlp.study.statistics import intervals
from metaphor_allennlp.study.statistics.intervals import Estimate, Row, cells

METHOD = (
    "estimate stratified by the model's mark; 95% interval from the beta-binomial distribution of "
    "each stratum's unchecked words, with Jeffreys's prior"
)
FEWEST_CHECKED = 3  # In each stratum. Rows that were chosen by sorting may give one or two by luck.
_DRAWS = 10_000


class Stratum(NamedTuple):
    words: int
    checked: int
    metaphors: float  # Among the checked words. One that is in doubt counts in part.

    def totals(self, generator: np.random.Generator) -> np.ndarray:
        """How many metaphors it holds: the estimate, and then many draws."""
        shares = generator.beta(self.metaphors + 0.5, self.checked - self.metaphors + 0.5, _DRAWS)
        drawn = self.metaphors + generator.binomial(self.words - self.checked, shares)
        return np.concatenate([[self.words * self.metaphors / max(self.checked, 1)], drawn])


class Corrected(NamedTuple):
    rate: Estimate = Estimate()
    precision: Estimate = Estimate()
    recall: Estimate = Estimate()


def corrected(unmarked: Stratum, marked: Stratum, words: int) -> Corrected:
    """Estimate the three shares. `words` also counts those that were not judged."""
    if any(each.checked < min(each.words, FEWEST_CHECKED) for each in (unmarked, marked)):
        return Corrected()
    generator = np.random.default_rng(0)
    missed, found = unmarked.totals(generator), marked.totals(generator)
    return Corrected(
        share_of(found + missed, words),
        share_of(found, marked.words),
        share_of(found, found + missed),
    )


def share_of(parts: np.ndarray, wholes: np.ndarray | int) -> Estimate:
    """The first of the `parts` gives the estimate, and the other draws give its interval."""
    with np.errstate(invalid="ignore"):
        shares = parts / wholes
    if np.isnan(value := float(shares[0])):
        return Estimate()
    low, high = np.nanpercentile(shares, [2.5, 97.5]).tolist()
    return Estimate(value, min(low, value), max(high, value))


def checked_rows(sample: Sample, answers: Mapping[int, float], sizes: list[int]) -> Iterator[Row]:
    """A row for each group, from the answers that are a random sample. `sizes` are in words."""
    words = np.array(list(answers), int)
    places, count = sample.stratum_of_word[words], len(sample.strata)
    checked = np.bincount(places, minlength=count)
    metaphors = np.bincount(places, np.array(list(answers.values()), float), count)
    strata = list(map(Stratum, map(len, sample.strata), checked.tolist(), metaphors.tolist()))
    found = list(map(corrected, strata[::2], strata[1::2], sizes))
    for group, (rate, precision, recall) in enumerate(found):
        row: Row = {"checked_words": int(checked[2 * group : 2 * group + 2].sum())}
        row |= cells("checked_rate", rate)
        if len(found) == 2:
            row |= cells("checked_difference", intervals.difference(rate, found[1 - group].rate))
        yield row | cells("precision", precision, 1, 3) | cells("recall", recall, 1, 3)


def scores_of(marks: np.ndarray, sample: Sample, answers: Mapping[int, float]) -> Iterator[Row]:
    """Yield each group's precision and recall for a language model's marks."""
    words, truth = np.array(list(answers), int), np.array(list(answers.values()))
    strata, sizes = sample.stratum_of_word[words], np.array([*map(len, sample.strata), 0])
    counts = np.bincount(strata, minlength=len(sizes))
    weights = (sizes / np.maximum(counts, 1))[strata]
    has_enough = (counts >= np.minimum(sizes, FEWEST_CHECKED))[:-1].reshape(-1, 2).all(1)
    for group, is_known in enumerate(has_enough):
        own = weights * (strata // 2 == group) * is_known
        right, wholes = own @ (truth * marks[words]), (own @ marks[words], own @ truth)
        shares = [intervals.rounded(right / whole) if whole else None for whole in wholes]
        yield dict(zip(("llm_precision", "llm_recall"), shares, strict=True))

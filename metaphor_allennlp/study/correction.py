"""A group's true rate, and the model's precision and recall there, from the checked words.

The marked and the unmarked words are two strata, and each is sampled at random. So the estimate
assumes nothing of the model: a poor one only makes the interval wider.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from metaphor_allennlp.study import intervals
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.intervals import Estimate
from metaphor_allennlp.study.rates import Row, cells

METHOD = (
    "estimate stratified by the model's mark; 95% interval from the beta-binomial distribution of "
    "each stratum's unchecked words, with Jeffreys's prior"
)
_DRAWS = 10_000


class Stratum(NamedTuple):
    words: int
    checked: int
    metaphors: int  # Among the checked words.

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
    """`words` also counts those that were not judged."""
    if any(stratum.words and not stratum.checked for stratum in (unmarked, marked)):
        return Corrected()
    generator = np.random.default_rng(0)
    missed, found = unmarked.totals(generator), marked.totals(generator)
    return Corrected(
        _share(found + missed, words),
        _share(found, marked.words),
        _share(found, found + missed),
    )


def _share(parts: np.ndarray, wholes: np.ndarray | int) -> Estimate:
    with np.errstate(invalid="ignore"):
        shares = parts / wholes
    if np.isnan(value := float(shares[0])):
        return Estimate()
    low, high = np.nanpercentile(shares, [2.5, 97.5]).tolist()
    return Estimate(value, min(low, value), max(high, value))


def checked_rows(corpus: Corpus, labels: Mapping[int, int]) -> Iterator[Row]:
    """A row for each group. `labels` has the checked words of the random sample, by number."""
    metaphors = [word for word, label in labels.items() if label]
    parts = (corpus.by_stratum(), corpus.by_stratum(list(labels)), corpus.by_stratum(metaphors))
    by_group = np.stack(parts, axis=-1)
    sizes = np.bincount(corpus.group_of_text, corpus.sizes)
    found = [
        corrected(Stratum(*unmarked), Stratum(*marked), size)
        for (unmarked, marked), size in zip(by_group, sizes, strict=True)
    ]
    for number, (rate, precision, recall) in enumerate(found):
        row = {"checked_words": int(by_group[number, :, 1].sum()), **cells("checked_rate", rate)}
        if len(found) == 2:
            row |= cells("checked_difference", intervals.difference(rate, found[1 - number].rate))
        yield row | cells("precision", precision, 1) | cells("recall", recall, 1)

"""A random sample of each mapping's lines, and the counts that it corrects.

It finds the lines that are wrongly in a mapping. It cannot find those that the model missed.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile

import numpy as np

from metaphor_allennlp.study.coding.decisions import Decision
from metaphor_allennlp.study.coding.sampling import Sample
from metaphor_allennlp.study.statistics.correction import Stratum, share_of
from metaphor_allennlp.study.statistics.intervals import Row, cells
from metaphor_allennlp.study.statistics.items import Items

FEWEST_LINES = 5  # A reader who picks lines seldom hits the first five of a random order.
_MOST_MAPPINGS, _LINES, _MOST_LINES = 10, 20, 2000


class MappingLines:
    """The lines of the `model`'s mappings, in the random order in which they are to be checked."""

    def __init__(self, model: Items, sample: Sample, decisions: Mapping[int, Decision]) -> None:
        self._model, self._decisions = model, decisions
        self._turns = np.ones(len(model.words))
        for stratum in sample.strata:
            turns = np.flatnonzero(model.corpus.in_a_mapping[stratum])
            self._turns[model.words.searchsorted(stratum[turns])] = turns / max(len(stratum), 1)

    def _in_order(self, group: int, item: int) -> list[int]:
        """Words of the sample of rates are passed over, since their coder saw no mapping."""
        words = self._model.marks_of(group, item)
        turns = self._turns[self._model.words.searchsorted(words)]
        shuffled = words[np.argsort(turns, kind="stable")].tolist()
        return [w for w in shuffled if w not in self._decisions or not self._decisions[w].draw]

    def to_check(self, findings: Sequence[str]) -> list[int]:
        """Give the next lines of the mappings in `findings`, and then of the commonest others."""
        names, groups = self._model.names, range(len(self._model.corpus.groups))
        items = [names.index(name) for name in dict.fromkeys(findings) if name in names]
        commonest = np.argsort(-np.bincount(self._model.codes), kind="stable").tolist()
        items = list(dict.fromkeys([*items, *commonest]))[: max(len(items), _MOST_MAPPINGS)]
        orders = (self._in_order(group, item) for item in items for group in groups)
        left = ([word for word in order if word not in self._decisions] for order in orders)
        return list(islice((word for own in left for word in own[:_LINES]), _MOST_LINES))

    def rows(self, final: Items | None) -> Iterator[Row]:
        """Yield a row for each group of a checked mapping. `final` has people's codes in it."""
        model, corpus = self._model, self._model.corpus
        now = {}
        if final:
            own = np.isin(final.words, list(self._decisions))
            now = dict(zip(final.words[own].tolist(), final.codes[own].tolist(), strict=True))
        sizes = np.bincount(corpus.group_of_text, model.text_sizes)
        for item in np.unique(model.codes[np.isin(model.words, list(self._decisions))]).tolist():
            name, strata = model.names[item], []
            for group in range(len(sizes)):
                run = list(takewhile(self._decisions.__contains__, self._in_order(group, item)))
                kept = [w for w in run if final and w in now and final.names[now[w]] == name]
                right = sum(self._decisions[word].share for word in kept)
                strata.append(Stratum(len(model.marks_of(group, item)), len(run), right))
            if any(each.checked >= min(each.words, FEWEST_LINES) > 0 for each in strata):
                rows = zip(corpus.groups, _corrected(strata, sizes), strict=True)
                yield from ({"mapping": name, "group": group, **row} for group, row in rows)


def _corrected(strata: list[Stratum], sizes: np.ndarray) -> Iterator[Row]:
    generator = np.random.default_rng(0)
    totals = np.array([each.totals(generator) for each in strata], float)
    totals[[each.checked < min(each.words, FEWEST_LINES) for each in strata]] = np.nan
    whole = totals.sum(0)
    for stratum, own, size in zip(strata, totals, sizes, strict=True):
        row: Row = {"lines": stratum.words, "checked_lines": stratum.checked}
        row |= cells("precision", share_of(own, stratum.words), 1, 3)
        row |= cells("count", share_of(own, 1), 1, 1) | cells("rate", share_of(own, size), digits=3)
        if len(strata) > 1:
            with np.errstate(invalid="ignore"):
                gap = own / size - (whole - own) / (sizes.sum() - size)
            row |= cells("difference", share_of(gap, 1), digits=3)
        yield row

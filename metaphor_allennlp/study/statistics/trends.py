"""Trends over time, in the rate of metaphors and in that of each mapping and domain.

A trend is a Poisson regression of the counts on time, so the rate changes by a constant factor.
Its standard error comes from leaving out one unit at a time.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import stdtr, stdtrit

from metaphor_allennlp.study.corpus import Corpus, coded
from metaphor_allennlp.study.statistics import intervals, rates
from metaphor_allennlp.study.statistics.intervals import Row, cells, rounded
from metaphor_allennlp.study.statistics.items import Items, commonest, share_having
from metaphor_allennlp.study.statistics.keyness import LEVEL

METHOD = (
    "Poisson regression on time, with leave-one-unit-out standard errors and Student's t; "
    "Holm's correction over mappings and domains"
)
TOTAL = "total"
FEWEST_USES, FEWEST_UNITS = 20, 5
_CURVE = np.linspace(-0.5, 0.5, 25)
_STEEPEST = 20.0  # The log of the ratio, for an item that occurs only at the first or last time.


class Trend(NamedTuple):
    """A row of the table, and what a plot needs. Times are years, and rates are in 1,000 words.

    `curve` has rows of time, fitted rate, and the two ends of its interval. `points` has rows of
    time, metaphors and words.
    """

    row: Row
    curve: np.ndarray
    points: np.ndarray


class Fit(NamedTuple):
    """The log of the rate is `level + slope * x`. `covariance` is of those two."""

    level: float
    slope: float
    covariance: np.ndarray
    degrees: float

    @property
    def z(self) -> float:
        return float(self.slope / np.sqrt(self.covariance[1, 1]))

    @property
    def p(self) -> float:
        return float(2 * stdtr(self.degrees, -abs(self.z)))


def fitted(counts: np.ndarray, words: np.ndarray, x: np.ndarray, units: np.ndarray) -> Fit:
    """Fit one trend. Each array has an entry for each cell, and `x` runs from -0.5 to 0.5."""
    slope, observed = 0.0, counts @ x / counts.sum()
    for _ in range(100):  # Newton's method. The level follows from the slope.
        weights = words * np.exp(slope * x)
        mean = weights @ x / weights.sum()
        step = (observed - mean) / max(weights @ (x - mean) ** 2 / weights.sum(), 1e-12)
        slope = float(np.clip(slope + np.clip(step, -2, 2), -_STEEPEST, _STEEPEST))
        if abs(step) < 1e-9:
            break
    level = float(np.log(counts.sum() / (words @ np.exp(slope * x))))
    expected = words * np.exp(level + slope * x)
    a, b, c = (np.bincount(units, expected * x**power) for power in range(3))
    information = np.moveaxis(np.array([[a, b], [b, c]]), -1, 0)
    scores = np.column_stack([np.bincount(units, (counts - expected) * x**n) for n in range(2)])
    whole = information.sum(0) + 1e-9 * np.eye(2)
    changes = np.linalg.solve(whole - information, scores[..., None])[..., 0]
    covariance, independent = changes.T @ changes, np.linalg.inv(whole)
    if covariance[1, 1] < independent[1, 1]:
        covariance = independent
    # Satterthwaite's degrees of freedom: a few units far out in time may decide the slope. The
    # more that units differ in their rates, the more the long ones weigh.
    middle = b.sum() / a.sum()
    between_units = max(0.0, ((scores[:, 0] ** 2).sum() - a.sum()) / (a**2).sum())
    leverage = c - 2 * middle * b + middle**2 * a + between_units * (b - middle * a) ** 2
    leverage = np.maximum(leverage, 1e-100)
    degrees = min(leverage.sum() ** 2 / (leverage**2).sum(), np.count_nonzero(a) - 2)
    return Fit(level, slope, covariance, max(float(degrees), 1.0))


def trends_of(corpus: Corpus, kinds: Mapping[str, Items], times: np.ndarray) -> list[Trend]:
    """The overall rates first, and then the items from the strongest trend to the weakest."""
    dated = np.flatnonzero(~np.isnan(times))
    pairs, cell_of_text = coded(zip(corpus.unit_of_text[dated], times[dated], strict=True))
    units, cell_times = (np.array(each) for each in zip(*pairs, strict=True))
    first, last = cell_times.min(), cell_times.max()
    if first == last:
        return []
    x = (cell_times - first) / (last - first) - 0.5
    shape = (len(corpus.texts), len(pairs))
    to_cells = sparse.csr_array((np.ones(len(dated)), (dated, cell_of_text)), shape)
    without = {kind: rounded(1 - share_having(items)) for kind, items in kinds.items()}
    found = []
    for kind, item, all_marks, sizes in _series(corpus, kinds):
        marks = all_marks[~np.isnan(times[corpus.text_of_word[all_marks]])]
        counts, words = corpus.by_text(marks) @ to_cells, sizes @ to_cells
        units_with = len(set(units[counts > 0].tolist()))
        too_rare = units_with < FEWEST_UNITS or len(marks) < FEWEST_USES
        if units_with < intervals.FEWEST_UNITS or (too_rare and kind != TOTAL):
            continue
        fit = fitted(counts, words, x, units)
        row = {"kind": kind, "item": item, "metaphors": len(marks), **_cells(fit, first, last)}
        row |= {"units_with": units_with, "checked_metaphors": int(corpus.checked[marks].sum())}
        row["lemmas"] = commonest(corpus.coded("lemma"), marks)
        row["share_with_none"] = without.get(kind)
        points = np.column_stack([cell_times, counts, words])[words > 0]
        found.append((fit.p, Trend(row, _curve(fit, first, last), points)))
    return _corrected(found)


def _series(corpus: Corpus, kinds: Mapping[str, Items]) -> Iterator[tuple[str, str, Any, Any]]:
    for count in reversed(rates.totals(corpus)):
        yield TOTAL, f"{count.among} words", count.marks, count.words
    for kind, items in kinds.items():
        if kind not in ("lemma", "domain"):
            for item in np.flatnonzero(np.bincount(items.codes) >= FEWEST_USES).tolist():
                yield kind, items.names[item], items.words[items.codes == item], items.text_sizes


def _cells(fit: Fit, first: float, last: float) -> Row:
    """`ratio` is the fitted rate at the last time, over that at the first."""
    half = stdtrit(fit.degrees, 0.975) * np.sqrt(fit.covariance[1, 1])
    ends = np.exp(np.clip([fit.slope, fit.slope - half, fit.slope + half], -_STEEPEST, _STEEPEST))
    return {
        "first_time": rounded(first),
        "last_time": rounded(last),
        "first_rate": rounded(1000 * np.exp(fit.level - fit.slope / 2)),
        "last_rate": rounded(1000 * np.exp(fit.level + fit.slope / 2)),
        **cells("ratio", intervals.Estimate(*ends.tolist()), 1, 3),
        "z": rounded(fit.z),
        "p_adjusted": None,
        "significant": None,
    }


def _curve(fit: Fit, first: float, last: float) -> np.ndarray:
    design = np.column_stack([np.ones_like(_CURVE), _CURVE])
    middle = design @ [fit.level, fit.slope]
    variance = np.maximum(((design @ fit.covariance) * design).sum(1), 0)
    half = stdtrit(fit.degrees, 0.975) * np.sqrt(variance)
    rates = 1000 * np.exp(np.minimum([middle, middle - half, middle + half], 0))
    return np.column_stack([first + (_CURVE + 0.5) * (last - first), *rates])


def _corrected(found: list[tuple[float, Trend]]) -> list[Trend]:
    """Apply Holm's correction to the items. The overall rates are tested by themselves."""
    totals = [pair for pair in found if pair[1].row["kind"] == TOTAL]
    items = sorted((pair for pair in found if pair[1].row["kind"] != TOTAL), key=lambda p: p[0])
    stepped = [p * (len(items) - rank) for rank, (p, _) in enumerate(items)]
    adjusted = [*(p for p, _ in totals), *np.minimum(1, np.maximum.accumulate([0, *stepped])[1:])]
    trends = [trend for _, trend in (*totals, *items)]
    for trend, p in zip(trends, adjusted, strict=True):
        trend.row.update(p_adjusted=rounded(p, 4), significant=int(p < LEVEL))
    return trends

"""Trends over time, in the rate of metaphors and in that of each mapping and domain.

A trend is a Poisson regression of the counts on time, so the rate changes by a constant factor.
Its standard error comes from leaving out one unit at a time.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import stdtr, stdtrit

from metaphor_allennlp.core.marks.coding import coded
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics import intervals, rates
from metaphor_allennlp.study.statistics.evidence import counts_by_text, of_commonest_lemmas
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
    pairs, cell_of_text = coded(zip(corpus.speaker_of_text[dated], times[dated], strict=True))
    units, cell_times = (np.array(each) for each in zip(*pairs, strict=True))
    first, last = cell_times.min(), cell_times.max()
    if first == last:
        return []
    x = (cell_times - first) / (last - first) - 0.5
    shape = (len(corpus.texts), len(pairs))
    to_cells = sparse.csr_array((np.ones(len(dated)), (dated, cell_of_text)), shape)

    def tested(items: Items, item: int, dropped: np.ndarray | None = None) -> tuple[Fit, float]:
        """Fit an item's rate, and give its p. A mapping's share of its target must move alike."""
        counts, wholes = counts_by_text(items, [item], dropped)
        own = counts.toarray()[0] @ to_cells
        sizes = [(corpus.sizes_without_copies * items.eligible) @ to_cells]
        sizes += [] if wholes is None else [wholes.toarray()[0] @ to_cells]
        if len(set(units[own > 0].tolist())) < intervals.FEWEST_UNITS:
            return Fit(0, 0, np.eye(2), 1), 1.0
        fit, *others = (fitted(own, each, x, units) for each in sizes)
        return fit, max([fit.p, *(each.p if each.z * fit.z > 0 else 1.0 for each in others)])

    def trend(kind: str, name: str, marks: np.ndarray, sizes: np.ndarray, fit: Fit) -> Trend:
        counts, words = corpus.by_text(marks) @ to_cells, sizes @ to_cells
        marks = marks[~np.isnan(times[corpus.text_of_word[marks]])]
        row = {"kind": kind, "item": name, "metaphors": len(marks), **_cells(fit, first, last)}
        row["units_with"] = len(set(units[counts > 0].tolist()))
        row["checked_metaphors"] = int(corpus.checked[marks].sum())
        row |= {"lemmas": commonest(corpus.coded("lemma"), marks), "survives": None}
        row["share_with_none"] = without.get(kind)
        points = np.column_stack([cell_times, counts, words])[words > 0]
        return Trend(row, _curve(fit, first, last), points)

    without = {kind: rounded(1 - share_having(items)) for kind, items in kinds.items()}
    totals = []
    for count in reversed(rates.totals(corpus)):
        among = ~corpus.is_copy & (corpus.is_content if count.among == "content" else True)
        counts, words = (corpus.by_text(each) @ to_cells for each in (among & corpus.marked, among))
        if len(set(units[counts > 0].tolist())) >= intervals.FEWEST_UNITS:
            fit = fitted(counts, words, x, units)
            totals.append(trend(TOTAL, f"{count.among} words", count.marks, count.words, fit))
            totals[-1].row.update(p_adjusted=rounded(fit.p, 4), significant=int(fit.p < LEVEL))
    found = []
    for items in (each for kind, each in kinds.items() if kind not in ("lemma", "domain")):
        for item in np.flatnonzero(np.bincount(items.codes) >= FEWEST_USES).tolist():
            fit, p = tested(items, item)
            marks = items.words[items.places[item]]
            line = trend(items.kind, items.names[item], marks, items.text_sizes, fit)
            is_common = line.row["metaphors"] >= FEWEST_USES and fit.level
            if is_common and line.row["units_with"] >= FEWEST_UNITS:
                found.append((p, line, items, item))
    found.sort(key=lambda each: each[0])
    highest = 0.0
    for rank, (p, line, items, item) in enumerate(found):  # Holm's correction.
        highest = min(1.0, max(highest, p * (len(found) - rank)))
        line.row.update(p_adjusted=rounded(highest, 4), significant=int(highest < LEVEL))
        if highest < LEVEL:
            fit, p = tested(items, item, of_commonest_lemmas(items, item))
            line.row["survives"] = int(fit.z * line.row["z"] > 0 and p * len(found) < LEVEL)
    return [*totals, *(line for _, line, _, _ in found)]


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

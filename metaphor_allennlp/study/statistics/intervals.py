"""Intervals that say how far a rate would move on other texts of the same kind.

The words of a text or a speaker are not independent, so the jackknife leaves out a whole unit at a
time. With few units, that keeps its level better than a bootstrap.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

Row = dict[str, Any]

FEWEST_UNITS = 3
_BURSTS, _USUAL_PART = (
    12,
    0.1,
)  # Chosen by simulation. Twice the bursts add only a point of coverage.
METHOD = (
    "95% Wilson interval at the effective number of words that a leave-one-unit-out jackknife "
    "gives, with Student's t on Satterthwaite's degrees of freedom, and an allowance for bursts"
)


class Estimate(NamedTuple):
    """A share of 1, with its interval. What cannot be estimated is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def rates(metaphors: np.ndarray, words: np.ndarray) -> list[Estimate]:
    """Estimate a rate for each row of counts, whose columns are units.

    An interval is never narrower than it would be for independent words.
    """
    words = np.atleast_2d(words)
    used, total, found = words > 0, words.sum(1), metaphors.sum(1)
    units = used.sum(1)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = found / total
        without_each = (found[:, None] - metaphors) / (total[:, None] - words)
        mean = (without_each * used).sum(1) / units
        variance = (units - 1) / units * ((without_each - mean[:, None]) ** 2 * used).sum(1)
        binomial = share * (1 - share)
        per_word = np.maximum(1 / total, np.where(binomial > 0, variance / binomial, 0))
        degrees = _effective_units(words, per_word) * (units - 1) / units
        t = np.where(units >= FEWEST_UNITS, stdtrit(np.maximum(degrees, 1), 0.975), np.nan)
        spread = t**2 * per_word
        middle = (share + spread / 2) / (1 + spread)
        half = np.sqrt(spread * binomial + spread**2 / 4) / (1 + spread)
        high = middle + half + _unseen_bursts(metaphors, words, per_word) / total
    return estimates(share, np.maximum(0, middle - half), np.minimum(1, high))


def _unseen_bursts(metaphors: np.ndarray, words: np.ndarray, per_word: np.ndarray) -> np.ndarray:
    """Give the marks to add to an upper end, for the bursts that a few units may have missed.

    Such a sample has both a low rate and a low variance. The addition grows with the largest burst
    seen, and fades as that is a smaller part of the marks, or as words are independent.
    """
    found, total = metaphors.sum(1), words.sum(1)
    burst = (metaphors - (found / total)[:, None] * words).max(1, initial=0)
    part = np.maximum(burst / np.maximum(found, 1) - _USUAL_PART, 0)
    return _BURSTS * burst * part * (1 - 1 / (per_word * total))


def _effective_units(words: np.ndarray, per_word: np.ndarray) -> np.ndarray:
    """Satterthwaite's count of the units, which is lower where a few long ones decide the rate."""
    words = words.astype(float)
    squares = words * words
    total, second = words.sum(1), squares.sum(1)
    third, fourth = (np.einsum("ij,ij->i", squares, each) for each in (words, squares))
    correlation = (per_word * total**2 - total) / second  # Of two words of one unit.
    # A unit of n words has a variance in proportion to n + correlation * n².
    squared_variances = second + 2 * correlation * third + correlation**2 * fourth
    return (total + correlation * second) ** 2 / squared_variances


def estimates(*columns: np.ndarray) -> list[Estimate]:
    """From arrays of values, lower ends and upper ends, in which NaN stands for None."""
    return [Estimate(*row) for row in with_none(np.column_stack(columns))]


def with_none(numbers: np.ndarray) -> list[Any]:
    """The array as lists, with None for what is not finite."""
    values = numbers.astype(object)
    values[~np.isfinite(numbers)] = None
    return values.tolist()


def difference(a: Estimate, b: Estimate) -> Estimate:
    """Newcombe's interval for a - b, from those of two independent estimates."""
    if a.value is None or b.value is None:
        return Estimate()
    value = a.value - b.value
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return Estimate(value)
    below = ((a.value - a.low) ** 2 + (b.high - b.value) ** 2) ** 0.5
    above = ((a.high - a.value) ** 2 + (b.value - b.low) ** 2) ** 0.5
    return Estimate(value, value - below, value + above)


def cells(name: str, estimate: Estimate, scale: int = 1000, digits: int = 2) -> Row:
    """An estimate as three cells of a table. The usual scale gives a rate in 1,000 words."""
    values = (None if each is None else round(scale * each, digits) + 0.0 for each in estimate)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def rounded(value: float, digits: int = 3) -> float | None:
    """None for NaN. Adding 0 turns -0.0 into 0.0."""
    return None if value != value else round(float(value), digits) + 0.0

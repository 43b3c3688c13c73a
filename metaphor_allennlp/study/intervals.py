"""How far a rate would move on other texts of the same kind.

The words of a text are not independent, so the jackknife leaves out a whole text at a time. With
few texts, that holds its level better than a bootstrap. `report-data.js` has the same interval.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

FEWEST_TEXTS = 3
METHOD = (
    "95% Wilson interval with Student's t, at the effective number of words that a "
    "leave-one-text-out jackknife gives"
)


class Estimate(NamedTuple):
    """Shares of 1. What cannot be estimated is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def quantile(texts: int) -> float | None:
    return float(stdtrit(texts - 1, 0.975)) if texts >= FEWEST_TEXTS else None


def rate(metaphors: np.ndarray, words: np.ndarray) -> Estimate:
    """Takes a count for each text. The interval is never narrower than for independent words."""
    metaphors, words = metaphors[words > 0], words[words > 0]
    if not (total := int(words.sum())):
        return Estimate()
    share = float(metaphors.sum() / total)
    if (t := quantile(len(words))) is None:
        return Estimate(share)
    without_each = (metaphors.sum() - metaphors) / (total - words)
    variance = (len(words) - 1) * float(without_each.var())
    spread = t**2 * max(1 / total, variance / (share * (1 - share)) if 0 < share < 1 else 0)
    middle = (share + spread / 2) / (1 + spread)
    half = (spread * share * (1 - share) + spread**2 / 4) ** 0.5 / (1 + spread)
    return Estimate(share, max(0.0, middle - half), min(1.0, middle + half))


def difference(a: Estimate, b: Estimate) -> Estimate:
    """Newcombe's interval, from those of two independent estimates."""
    if a.value is None or b.value is None:
        return Estimate()
    value = a.value - b.value
    if a.low is None or a.high is None or b.low is None or b.high is None:
        return Estimate(value)
    below = np.hypot(a.value - a.low, b.high - b.value)
    above = np.hypot(a.high - a.value, b.value - b.low)
    return Estimate(value, value - float(below), value + float(above))

"""A studentised permutation test of many rates at once, between two sets of units."""

from typing import Any

import numpy as np
from scipy import sparse

_CELLS_AT_ONCE = 1_000_000
_MOST_DENSE_CELLS = 4_000_000
_SETTLED = 500  # Once so many shuffles have matched the strongest item, no p is near the level.


class RateComparison:
    """Compares rates between a set of units and all the others. `counts` is (items, units).

    The statistic z is the difference of the two pooled rates, over its standard error. That error
    is estimated within each side, because long and short texts differ in spread: a statistic that
    took them as exchangeable would find differences between whole speeches and excerpts. Where one
    side has too few uses to show its spread, the error is kept from falling below that of the
    two sides pooled, or below that of a word's `least_variance`, by default Poisson's.
    """

    def __init__(self, counts: Any, words: np.ndarray, least_variance: Any = None) -> None:
        self._words = words.astype(float)
        by_unit = sparse.csr_array(counts.T, dtype=float)
        found, places = by_unit.data, (by_unit.indices, by_unit.indptr)
        powers = (found, found**2, found * np.repeat(self._words, np.diff(by_unit.indptr)))
        tables = [sparse.csr_array((each, *places), by_unit.shape) for each in powers]
        is_small = 3 * np.prod(by_unit.shape) <= _MOST_DENSE_CELLS
        self._tables = [each.toarray() for each in tables] if is_small else tables
        self._totals = [each.sum(axis=0) for each in tables]
        self.size = max(3 * by_unit.nnz, 1)  # The most additions that one shuffle takes.
        found = self._totals[0]
        share = found / self._words.sum()
        pearson = (1 / self._words) @ tables[1] - share * found
        least = share if least_variance is None else least_variance
        self._pooled_variance = np.maximum(least, pearson / max(len(words) - 1, 1))  # Of one word.
        self._highest = np.zeros(0)

    def z(self, members: np.ndarray) -> np.ndarray:
        """From (sets, units in each) to (sets, items)."""
        edges = np.arange(0, members.size + 1, members.shape[1])
        shape = (len(members), len(self._words))
        flags = sparse.csr_array((np.ones(members.size), members.ravel(), edges), shape)
        are_many = 8 * members.shape[1] >= shape[1]  # A dense product is then the faster.
        chosen = flags.toarray() if are_many else flags
        products = (chosen @ table for table in self._tables)
        sums = [each.toarray() if sparse.issparse(each) else each for each in products]
        rest = [total - each for total, each in zip(self._totals, sums, strict=True)]
        size, squared = ((flags @ self._words**power)[:, None] for power in (1, 2))
        other_size, other_squared = self._words.sum() - size, (self._words**2).sum() - squared
        rate, variance = self._side(sums, size, squared)
        other_rate, other_variance = self._side(rest, other_size, other_squared)
        floor = self._pooled_variance * (1 / size + 1 / other_size)
        return (rate - other_rate) / np.sqrt(np.maximum(variance + other_variance, floor) + 1e-300)

    @staticmethod
    def _side(sums: list[np.ndarray], size: np.ndarray, squared: np.ndarray) -> tuple[Any, Any]:
        """One side's rate, and its variance with the units as clusters."""
        found, squares, products = sums
        rate = found / size
        residuals = squares - 2 * rate * products + rate**2 * squared
        # The divisor allows for the fitted rate, as n - 1 does when the units have one length.
        return rate, residuals / np.maximum(size**2 - squared, 1)

    def test(self, inside: np.ndarray, shuffles: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """Each item's z, and its two-sided p with Westfall and Young's step-down correction."""
        z = self.z(np.flatnonzero(inside)[None])[0]
        units, chosen = len(inside), int(min(inside.sum(), (~inside).sum()))
        order = np.argsort(np.abs(z))
        generator, reached = np.random.default_rng(seed), np.ones(len(z))
        done, step = 0, min(_SETTLED, max(1, _CELLS_AT_ONCE // max(chosen, len(z))))
        strongest = []
        while done < shuffles and reached[-1] <= _SETTLED:
            members = np.array([generator.choice(units, chosen, False) for _ in range(step)])
            done += step
            highest = np.maximum.accumulate(np.abs(self.z(members))[:, order], axis=1)
            reached += (highest >= np.abs(z[order]) - 1e-6).sum(axis=0)
            strongest.append(highest[:, -1])
        self._highest = np.concatenate(strongest)
        p = np.empty(len(z))
        p[order] = np.maximum.accumulate(reached[::-1])[::-1] / (done + 1)
        return z, p

    def p_of(self, z: float) -> float:
        """Give the corrected p that another statistic would have had in the last test."""
        return float((1 + (self._highest >= abs(z)).sum()) / (1 + len(self._highest)))

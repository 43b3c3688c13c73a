"""Precision, recall and F1 of the metaphor class, and their summary over folds."""

import statistics
from collections.abc import Mapping, Sequence
from typing import Any

RATES = ("precision", "recall", "f1", "accuracy")
KEYS = (*RATES, "count")


def from_counts(
    true_negatives: int, false_positives: int, false_negatives: int, true_positives: int
) -> dict[str, float]:
    """Compute precision, recall, F1 and accuracy. A rate with nothing to divide by is 0."""
    errors = false_positives + false_negatives
    count = true_positives + true_negatives + errors
    return {
        "precision": true_positives / max(true_positives + false_positives, 1),
        "recall": true_positives / max(true_positives + false_negatives, 1),
        "f1": 2 * true_positives / max(2 * true_positives + errors, 1),
        "accuracy": (count - errors) / max(count, 1),
        "count": count,
    }


def kappa(
    true_negatives: int, false_positives: int, false_negatives: int, true_positives: int
) -> float | None:
    """Cohen's, or None where both sides give every word the same one label."""
    by_chance = (true_positives + false_positives) * (false_positives + true_negatives)
    by_chance += (true_positives + false_negatives) * (false_negatives + true_negatives)
    beyond = true_positives * true_negatives - false_positives * false_negatives
    return 2 * beyond / by_chance if by_chance else None


def over_folds(folds: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    total = sum(fold["count"] for fold in folds)
    return {**_mean_and_spread(folds), "total_count": total, "folds": list(folds)}


def over_repeats(repeats: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    kept = [{key: each[key] for key in (*KEYS, "by_seen") if key in each} for each in repeats]
    f1s = [each["f1"] for each in repeats]
    extremes = {"f1_lowest": min(f1s), "f1_highest": max(f1s)}
    return {**_mean_and_spread(repeats), **extremes, "repeats": kept}


def _mean_and_spread(parts: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The mean of each score, and the sample standard deviation of each rate."""
    return {
        **{key: statistics.mean(part[key] for part in parts) for key in KEYS},
        **{f"{key}_std": statistics.stdev(part[key] for part in parts) for key in RATES},
    }

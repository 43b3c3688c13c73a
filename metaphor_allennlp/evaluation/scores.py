"""Precision, recall and F1 of the metaphor class, and their summary over folds."""

import statistics
from collections.abc import Mapping, Sequence
from typing import Any

RATES = ("precision", "recall", "f1", "accuracy")
KEYS = (*RATES, "count")


def from_counts(
    true_negatives: int, false_positives: int, false_negatives: int, true_positives: int
) -> dict[str, float]:
    """A rate with nothing to divide by is 0."""
    errors = false_positives + false_negatives
    count = true_positives + true_negatives + errors
    return {
        "precision": true_positives / max(true_positives + false_positives, 1),
        "recall": true_positives / max(true_positives + false_negatives, 1),
        "f1": 2 * true_positives / max(2 * true_positives + errors, 1),
        "accuracy": (count - errors) / max(count, 1),
        "count": count,
    }


def over_folds(folds: Sequence[Mapping[str, float]]) -> dict[str, Any]:
    """The mean of each score, the sample standard deviation of each rate, and the folds."""
    return {
        **{key: statistics.mean(fold[key] for fold in folds) for key in KEYS},
        **{f"{key}_std": statistics.stdev(fold[key] for fold in folds) for key in RATES},
        "total_count": sum(fold["count"] for fold in folds),
        "folds": list(folds),
    }

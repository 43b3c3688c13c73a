"""How far a score would move on another sample of sentences."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from metaphor_allennlp.core.evaluation import scores
from metaphor_allennlp.core.evaluation.gold import Word

RESAMPLES = 2000
PROTOCOL = f"metaphor class, pooled over words, 95% of {RESAMPLES} resamples of sentences"


def counts_by_sentence(words: Sequence[Word], labels: Sequence[int]) -> np.ndarray:
    """(sentences, 4), in the order of `scores.from_counts`."""
    _, sentences = np.unique([word.sentence_number for word in words], return_inverse=True)
    kinds = 2 * np.array([word.target.label for word in words]) + np.array(labels)
    return np.bincount(4 * sentences + kinds, minlength=4 * (sentences.max() + 1)).reshape(-1, 4)


def resampled(counts: np.ndarray, measure: Callable[..., Any] = scores.from_counts) -> list[Any]:
    """The `measure` of each resample. The draws are fixed, so two systems get the same ones."""
    generator, size = np.random.default_rng(0), len(counts)
    columns = counts.T.astype(float)
    draws = (
        np.bincount(generator.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    return [measure(*(columns @ times).tolist()) for times in draws]


def interval(values: Sequence[float] | np.ndarray) -> list[float]:
    return np.percentile(values, [2.5, 97.5]).tolist()

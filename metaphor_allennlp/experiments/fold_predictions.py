"""The labels that the folds of a cross-validation give their test rows, taken together."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from allennlp.models import load_archive

from metaphor_allennlp.core.corpora import folds
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation import predictions, report
from metaphor_allennlp.core.evaluation.gold import Word, scored_words
from metaphor_allennlp.core.evaluation.systems import PREDICTIONS
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.predictors.word_predictions import is_detector, predict_words


def _pooled_words(rows: Sequence[Sentence], numbers: Sequence[Sequence[int]]) -> list[list[Word]]:
    """Each fold's test words, in its own order, with the ids that they have in the pooled rows."""
    kept = sorted(number for fold in numbers for number in fold)
    by_row = defaultdict(list)
    for word in scored_words([rows[number] for number in kept]):
        by_row[kept[word.row_number - 1]].append(word)
    return [[word for number in fold for word in by_row[number]] for fold in numbers]


def _fold_labels(run: Path, own: Sequence[Word], pooled: Sequence[Word]) -> list[int] | None:
    """Read a fold's labels, and bring a folder from release 0.1 or 0.2 up to date."""
    path = run / PREDICTIONS
    if path.exists():
        with suppress(MetaphorError):
            return predictions.read_labels(path, own)
        labels = predictions.read_labels(path, pooled)  # Release 0.2 saved the pooled ids.
    elif is_detector(archive := load_archive(run)):
        labels = [found["label"] for found in predict_words(archive, own)]
    else:
        return None
    predictions.write_labels(path, own, labels)
    return labels


def pool(
    folder: Path, runs: Sequence[Path], rows: Sequence[Sentence], numbers: Sequence[Sequence[int]]
) -> dict[str, Any]:
    """Save every fold's labels as one file. Return the scores of seen and of unseen words."""
    found: list[tuple[Word, int, str]] = []
    for fold, (run, words) in enumerate(zip(runs, _pooled_words(rows, numbers), strict=True)):
        own = scored_words(folds.select(rows, numbers, fold, "test"))
        if (labels := _fold_labels(run, own, words)) is None:
            return {}
        seen = report.seen_or_not(folds.select(rows, numbers, fold, "train"), words)
        found += zip(words, labels, seen, strict=True)
    all_words, marks, groups = zip(*sorted(found, key=lambda f: f[0].row_number), strict=True)
    predictions.write_labels(folder / PREDICTIONS, all_words, marks)
    return report.broken_down(all_words, marks, groups)

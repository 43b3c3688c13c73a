"""The labels that the folds of a cross-validation give their test rows, taken together."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.models import load_archive

from metaphor_allennlp.corpora import folds
from metaphor_allennlp.corpora.sentence import Sentence
from metaphor_allennlp.evaluation import predictions, report
from metaphor_allennlp.evaluation.gold import Word, scored_words
from metaphor_allennlp.experiments.word_predictions import is_detector, predict_words

FILE_NAME = "predictions.csv"


def fold_words(rows: Sequence[Sentence], numbers: Sequence[Sequence[int]]) -> list[list[Word]]:
    """Each fold's test words. Their ids are those of the data, less any rows that no fold has."""
    kept = sorted(number for fold in numbers for number in fold)
    fold_of = {number: fold for fold, members in enumerate(numbers) for number in members}
    found: list[list[Word]] = [[] for _ in numbers]
    for word in scored_words([rows[number] for number in kept]):
        found[fold_of[kept[word.row_number - 1]]].append(word)
    return found


def predict(run: Path, words: Sequence[Word]) -> None:
    """Saves the labels in the run folder, if the model is a detector that takes our readers."""
    archive = load_archive(run)
    if is_detector(archive):
        labels = [found["label"] for found in predict_words(archive, words)]
        predictions.write_labels(run / FILE_NAME, words, labels)


def pool(
    folder: Path, runs: Sequence[Path], rows: Sequence[Sentence], numbers: Sequence[Sequence[int]]
) -> dict[str, Any]:
    """Saves every fold's labels as one file. Returns the scores of seen and of unseen words."""
    found: list[tuple[Word, int, str]] = []
    for fold, (run, words) in enumerate(zip(runs, fold_words(rows, numbers), strict=True)):
        if not (run / FILE_NAME).exists():
            return {}
        seen = report.seen_or_not(folds.select(rows, numbers, fold, "train"), words)
        found += zip(words, predictions.read_labels(run / FILE_NAME, words), seen, strict=True)
    all_words, labels, groups = zip(*sorted(found, key=lambda f: f[0].row_number), strict=True)
    predictions.write_labels(folder / FILE_NAME, all_words, labels)
    return report.broken_down(all_words, labels, groups)

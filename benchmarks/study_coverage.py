"""How often a corrected rate's 95% interval covers the truth, with VUA's own labels as the checker.

Usage: python benchmarks/study_coverage.py [--predictions FILE] [--samples N] [--size N]

Each of the test set's genres is a group. The marks are the model's, and then those of two useless
models: one that is the opposite of the model, and one that marks a tenth of the words at random.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from metaphor_allennlp.detection.word_table import WordTable
from metaphor_allennlp.evaluation.gold import read_words
from metaphor_allennlp.evaluation.predictions import read_labels
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.correction import checked_rows
from metaphor_allennlp.study.sampling import sample_of
from metaphor_allennlp.text.normalising import is_word

PREDICTIONS = Path(__file__).parents[1] / "results/base/vua18-test/seed13.csv.gz"


def text_of(name: str, marked: np.ndarray) -> WordTable:
    """Only the marks matter here. The name is the text, so each is sampled in its own way."""
    starts = np.arange(len(marked))
    columns = (starts[:1], starts, starts + 1, marked.astype(float), marked)
    return WordTable(name, {}, "en", None, None, 0.5, name, *columns, {})


def measure(genres: np.ndarray, gold: np.ndarray, marks: np.ndarray, args: argparse.Namespace):
    names = sorted(set(genres.tolist()))
    corpus = Corpus([text_of(name, marks[genres == name]) for name in names], names)
    in_order = np.concatenate([gold[genres == name] for name in names])
    found = defaultdict(list)
    for seed in range(args.samples):
        labels = {word: in_order[word] for word in sample_of(corpus, args.size, seed).words}
        for name, row in zip(names, checked_rows(corpus, labels), strict=True):
            found[name].append(row)
    for name, rows in found.items():
        own, marked = gold[genres == name], marks[genres == name]
        truths = {"checked_rate": 1000 * own.mean(), "precision": own[marked].mean()}
        truths["recall"] = marked[own].mean()
        covered = [
            np.mean([row[f"{key}_low"] <= truth <= row[f"{key}_high"] for row in rows])
            for key, truth in truths.items()
        ]
        mean = np.mean([row["checked_rate"] for row in rows])
        half = np.mean([row["checked_rate_high"] - row["checked_rate_low"] for row in rows]) / 2
        alone = 1960 * own.std() / args.size**0.5
        figures = f"{1000 * own.mean():6.1f}{1000 * marked.mean():8.1f}{mean:11.1f}{half:6.1f}"
        print(f"{name:14}{figures}{alone:12.1f}", *(f"{share:9.1%}" for share in covered))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--predictions", type=Path, default=PREDICTIONS)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--size", type=int, default=200)
    args = parser.parse_args()
    words = read_words("vua18/test")
    kept = np.array([is_word(word.text) for word in words])
    genres = np.array([word.row.genre for word in words])[kept]
    gold = np.array([word.target.label for word in words], bool)[kept]
    marks = np.array(read_labels(args.predictions, words), bool)[kept]
    at_random = np.random.default_rng(0).random(len(marks)) < 0.1
    for title, each in {"model": marks, "opposite": ~marks, "random": at_random}.items():
        print(
            f"{title:14}  true   model  corrected     ±  ± no model   covered precision    recall"
        )
        measure(genres, gold, each, args)


if __name__ == "__main__":
    main()

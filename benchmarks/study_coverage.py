"""How often a corrected rate's 95% interval covers the truth, with VUA's own labels as the checker.

Usage: python benchmarks/study_coverage.py [--predictions FILE] [--samples N] [--size N]

Each of the test set's genres is a group. The checker fills in the whole sample, or only its first
rows, or the first rows after sorting it by word. Last, the marks are those of two useless models.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from metaphor_allennlp.core.evaluation.gold import read_words
from metaphor_allennlp.core.evaluation.predictions import read_labels
from metaphor_allennlp.core.marks.assembling import SentenceMarks, document_of
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.marks.table_making import table_of
from metaphor_allennlp.core.marks.token_table import Origin
from metaphor_allennlp.core.text.normalising import is_word
from metaphor_allennlp.core.text.segmenting import offsets_when_joined
from metaphor_allennlp.study.coding.sampling import random_part, sample_of
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics.correction import checked_rows

PREDICTIONS = Path(__file__).parents[1] / "results/base/vua18-test/seed13.csv.gz"
PART = 40  # Rows a group.


def text_of(name: str, words: list[str], marks: list[bool]) -> MarkedDocument:
    columns = (offsets_when_joined(words), marks, marks, [True] * len(words))
    return document_of(
        Origin(name=name, metadata={}), [SentenceMarks(0, " ".join(words), *columns)]
    )


def measure(words, genres, gold, marks, checkers: list[str], args: argparse.Namespace) -> None:
    names = sorted(set(genres.tolist()))
    texts = [text_of(n, words[genres == n].tolist(), marks[genres == n].tolist()) for n in names]
    corpus, order = Corpus(table_of(texts), names), np.argsort(genres, kind="stable")
    found = defaultdict(list)
    for seed in range(args.samples):
        sample = sample_of(corpus, args.size, seed)
        filled = {
            "all rows": sample.words,
            "first rows": sample.words[: PART * len(names)],
            "sorted rows": sorted(sample.words, key=lambda w: words[order[w]])[: PART * len(names)],
        }
        for checker in checkers:
            sampled = random_part(sample, dict.fromkeys(filled[checker], sample.draw))
            answers = {word: float(gold[order[word]]) for word in sampled}
            for name, row in zip(names, checked_rows(sample, answers, corpus.sizes), strict=True):
                found[checker, name].append(row)
    for (checker, name), rows in sorted(found.items()):
        own, marked = gold[genres == name], marks[genres == name]
        print(f"{checker:13}{name:14}{1000 * own.mean():6.1f}{1000 * marked.mean():7.1f}", end="")
        given = [row for row in rows if row["checked_rate"] is not None]
        print(f"{len(given) / len(rows):8.1%}", *(_figures(given, own, marked) if given else ()))


def _figures(rows: list[dict], gold: np.ndarray, marked: np.ndarray) -> list[str]:
    truths = {"checked_rate": 1000 * gold.mean(), "precision": gold[marked].mean()}
    truths["recall"] = marked[gold].mean()
    covered = [
        np.mean([r[f"{k}_low"] <= truth <= r[f"{k}_high"] for r in rows if r[k] is not None] or [0])
        for k, truth in truths.items()
    ]
    mean = np.mean([row["checked_rate"] for row in rows])
    half = np.mean([row["checked_rate_high"] - row["checked_rate_low"] for row in rows]) / 2
    return [f"{mean:9.1f}{half:6.1f}", *(f"{share:9.1%}" for share in covered)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--predictions", type=Path, default=PREDICTIONS)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--size", type=int, default=200)
    args = parser.parse_args()
    scored = read_words("vua18/test")
    kept = np.array([is_word(word.text) for word in scored])
    words = np.array([word.text for word in scored])[kept]
    genres = np.array([word.row.genre for word in scored])[kept]
    gold = np.array([word.target.label for word in scored], bool)[kept]
    marks = np.array(read_labels(args.predictions, scored), bool)[kept]
    at_random = np.random.default_rng(0).random(len(marks)) < 0.1
    for title, each in {"model": marks, "opposite": ~marks, "random": at_random}.items():
        print(f"{title:27}  true  model   given corrected     ±   covered precision    recall")
        checkers = ["all rows", "first rows", "sorted rows"] if title == "model" else ["all rows"]
        measure(words, genres, gold, each, checkers, args)


if __name__ == "__main__":
    main()

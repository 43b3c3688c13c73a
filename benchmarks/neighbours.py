"""Measures what words from the neighbouring sentences are worth to the tagger, on dev data.

Usage: python benchmarks/neighbours.py FOLDER

Trains the levers' stand-in on sentences that have unlabelled words around them, and compares it
with the stored run that has none. FOLDER then holds corpus text.
"""

import argparse
import copy
import json
from pathlib import Path

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
from allennlp.models import load_archive

from metaphor_allennlp.commands import session
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.evaluation.comparison import compare
from metaphor_allennlp.evaluation.gold import read_words
from metaphor_allennlp.experiments import runs
from metaphor_allennlp.experiments.word_predictions import predict_words
from metaphor_allennlp.reproduction.results import Results
from metaphor_allennlp.reproduction.tables import read_table

WORDS_A_SIDE = 8
DEV = "vua18/dev-clean"


def widen(rows, texts, path):
    """Returns how many times as long the sentences have become."""
    lines = []
    for row in rows:
        text, number = row.id.split()
        before, after = (
            texts.get(f"{text} {int(number) + step}", ()) if number.isdigit() else ()
            for step in (-1, 1)
        )
        before, after = before[-WORDS_A_SIDE:], after[:WORDS_A_SIDE]
        labels = [None] * len(before) + [t.label for t in row.targets] + [None] * len(after)
        lines.append({"words": before + row.words + after, "labels": labels})
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return sum(len(line["words"]) for line in lines) / sum(len(row.words) for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    session.add_include_package(parser)
    args = parser.parse_args()
    session.start(args)
    args.folder.mkdir(parents=True, exist_ok=True)
    train, dev = args.folder / "train.jsonl", args.folder / "dev.jsonl"

    plain = read_table("levers").runs["lever_none"]
    config = copy.deepcopy(plain.config)
    left_out = {
        f"{text} {number}"
        for text, (first, last) in config["dataset_reader"]["leave_out"].items()
        for number in range(first, last + 1)
    }
    texts = {r.id: r.words for data in ("vua18/train", "vua18/dev") for r in read_sentences(data)}
    growth = widen([r for r in read_sentences("vua18/train") if r.id not in left_out], texts, train)
    widen(read_sentences(DEV), texts, dev)
    config["train_data_path"] = str(train)
    sampler = config["data_loader"]["batch_sampler"]
    sampler["max_tokens"] = round(sampler["max_tokens"] * growth)  # For about as many steps.
    runs.train_or_resume(config, args.folder / "run")

    found = predict_words(load_archive(args.folder / "run"), read_words(str(dev)))
    words = read_words(DEV)
    without = Results(Path("results")).labels(plain, DEV, words)
    result = compare(words, without, [[each["label"] for each in found]])
    low, high = (100 * end for end in result["difference_interval"])
    print(
        f"F1 {100 * result['a']['f1']:.1f} without, {100 * result['b']['f1']:.1f} with: "
        f"{100 * result['difference']:+.1f} ({low:+.1f} to {high:+.1f}); {growth:.2f} times as long"
    )


if __name__ == "__main__":
    main()

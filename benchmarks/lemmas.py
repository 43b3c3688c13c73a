"""Measures how often our lemmas agree with the BNC's, on VUA's metaphorical nouns, verbs and
adjectives. The rules were chosen on the shared task's training texts, so the rest are given apart.

Usage: python benchmarks/lemmas.py FOLDER [--model NAME]

FOLDER holds the corpus as `*.csv.gz`, with a row for each word and the BNC's lemma and tag.
"""

import argparse
import csv
import gzip
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import metaphor_allennlp
from metaphor_allennlp.core.corpora import catalogue, downloads
from metaphor_allennlp.core.text.languages import language_named

UNIVERSAL = {"NN": "NOUN", "VV": "VERB", "AJ": "ADJ"}


def is_scored(row):
    one_word = len(row["Original_Word"].split()) == 1
    return one_word and row["Metaphor"] == "mrw" and row["POS"][:2] in UNIVERSAL


def sentences_in(folder):
    for path in sorted(folder.glob("*.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            for _, rows in groupby(csv.DictReader(file), lambda row: row["Sentence_ID"]):
                yield list(rows)


def with_model_tags(sentences, model):
    """Each scored row, and the model's tag for its word."""
    detector = metaphor_allennlp.load(model, pretokenized=True, language="en")
    lines = (" ".join(row["Original_Word"] for row in rows) for rows in sentences)
    for rows, marked in zip(sentences, detector.pipe(lines), strict=True):
        words = (word for sentence in marked for word in sentence.records)
        for row in rows:
            tags = [next(words).values["pos"] for _ in row["Original_Word"].split()]
            if is_scored(row):
                yield row, tags[0]


def agreements(row, tag):
    lemma = language_named("en").lemma
    word, gold = row["Original_Word"], row["Lemma"].lower()
    ours = lemma(word, tag).lower()
    # The BNC leaves "growing" as it is in "growing debts", where the models tag it as a verb.
    is_participle = tag == "VERB" and not row["POS"].startswith("VV") and gold == word.lower()
    return {
        "the BNC's tags": lemma(word, UNIVERSAL[row["POS"][:2]]).lower() == gold,
        "the model's tags": ours == gold,
        "the model's tags, where a participle may have its verb's lemma": ours == gold
        or is_participle,
        "no tags": lemma(word).lower() == gold,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="mini")
    args = parser.parse_args()
    with downloads.fetch(catalogue.ETS_CORPUS).open(encoding="latin-1") as file:
        training = {row["txt_id"] for row in csv.DictReader(file)}
    sentences = [rows for rows in sentences_in(args.folder) if any(map(is_scored, rows))]
    results = defaultdict(list)
    for row, tag in with_model_tags(sentences, args.model):
        part = "training texts" if row["File_ID"] in training else "other texts"
        for way, agrees in agreements(row, tag).items():
            results[way, part].append(agrees)
            results[way, "all texts"].append(agrees)
    for (way, part), agreed in sorted(results.items()):
        print(f"{sum(agreed) / len(agreed):.1%} of {len(agreed):6,} in {part}, with {way}")


if __name__ == "__main__":
    main()

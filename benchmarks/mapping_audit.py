"""Draws lines that a study counts in its mappings, for a reader to judge, or counts the verdicts.

Usage: python benchmarks/mapping_audit.py STUDY SHEET [SEED]

If SHEET does not exist, it is written. Fill in `printable` with 1 or 0, and run this again.
A 1 needs a metaphor that an analyst would code, a target and a source that fit it, and a name that
is neither empty nor misleading for that line.
"""

import csv
import random
import sys
from pathlib import Path

from scipy.stats import binomtest

LINES = 150


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    study, sheet = map(Path, sys.argv[1:3])
    if sheet.exists():
        verdicts = [int(row["printable"]) for row in rows_of(sheet)]
        low, high = binomtest(sum(verdicts), len(verdicts)).proportion_ci(method="wilson")
        print(f"{sum(verdicts)} of {len(verdicts)} could be printed ({low:.0%} to {high:.0%})")
    else:
        counted = [row for row in rows_of(study / "metaphors.csv") if row["mapping"]]
        with sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["file", "start", "mapping", "word", "sentence", "printable"])
            for row in random.Random("".join(sys.argv[3:])).sample(counted, LINES):
                text, at, word = row["sentence"], int(row["word_start"]), row["word"]
                shown = f"{text[:at]}[[{word}]]{text[at + len(word) :]}"
                writer.writerow([row["file"], row["start"], row["mapping"], word, shown, ""])

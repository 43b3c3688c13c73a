"""Teaches `base` 100 corrected rows with `continue_base`, and measures what that does to it.

Usage: python benchmarks/teaching.py [SEED ...] [-o OVERRIDES]

The rows are words of VUA's test texts, with VUA's labels: 32 wrong marks, 8 missed metaphors and
60 right marks. Both models run in int8, as `detect` runs them.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metaphor_allennlp.core.evaluation import bootstrap, scores
from metaphor_allennlp.core.evaluation.gold import read_words
from metaphor_allennlp.detection import loading

CONFIG = "training_config/continue_base.jsonnet"
WANTED = {(0, 1): 32, (1, 0): 8, (1, 1): 60}  # By label and mark.


def marks(model, words):
    engine = loading.LoadedModel(loading.Source(model))
    rows = list(dict.fromkeys(word.row.words for word in words))
    found = dict(zip(rows, engine(list(map(list, rows)), False), strict=True))
    threshold = next(iter(engine.capabilities.schemes.values()))
    return [int(found[w.row.words]["scores"][w.target.index] >= threshold) for w in words]


def f1(model, words):
    counts = bootstrap.counts_by_sentence(words, marks(model, words))
    return 100 * scores.from_counts(*counts.sum(0).tolist())["f1"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=[1, 2, 3])
    parser.add_argument("-o", "--overrides", type=json.loads, default={})
    args = parser.parse_args()
    dev, words = read_words("vua18/dev-clean"), read_words("vua18/test")
    marked = list(zip(words, marks("base", words), strict=True))
    print(f"dev F1 before: {f1('base', dev):.1f}", flush=True)
    for seed in args.seeds:
        rows = []
        for kind, count in WANTED.items():
            fitting = [pair for pair in marked if (pair[0].target.label, pair[1]) == kind]
            rows += random.Random(seed).sample(fitting, count)
        with tempfile.TemporaryDirectory() as folder:
            data, run = Path(folder, "rows.jsonl"), Path(folder, "run")
            records = (
                {"words": w.row.words, "target_index": w.target.index, "label": w.target.label}
                for w, _ in rows
            )
            data.write_text("".join(json.dumps(record) + "\n" for record in records))
            overrides = json.dumps({"train_data_path": str(data)} | args.overrides)
            train = [sys.executable, "-m", "metaphor_allennlp", "train", CONFIG]
            start = time.perf_counter()
            subprocess.run([*train, "-s", run, "-o", overrides], check=True)
            seconds = time.perf_counter() - start
            wrong = [word for word, mark in rows if mark != word.target.label]
            stuck = sum(m == w.target.label for w, m in zip(wrong, marks(run, wrong), strict=True))
            after = f1(run, dev)
        print(f"seed {seed}: {stuck} of {len(wrong)} stuck in {seconds:.0f} s; dev F1 {after:.1f}")


if __name__ == "__main__":
    main()

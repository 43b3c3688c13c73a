"""Draws 150 words each from `reddit` and `lcc-en/dev`, which people labelled, for `allennlp ask`.

Usage: python benchmarks/asking_sample.py FOLDER
"""

import json
import random
import sys
from pathlib import Path

from metaphor_allennlp.core.corpora.named import read_sentences

if __name__ == "__main__":
    for name in ("reddit", "lcc-en/dev"):
        rows = [row for row in read_sentences(name) if len(row.targets) == 1]
        with Path(sys.argv[1], f"{name.partition('/')[0]}.jsonl").open("w") as file:
            for row in random.Random(0).sample(rows, 150):
                (target,) = row.targets
                record = {"words": row.words, "target_index": target.index, "label": target.label}
                print(json.dumps(record), file=file)

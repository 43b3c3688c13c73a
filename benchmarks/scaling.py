"""Times whole commands: on one sentence, and then on an input and on ten times as much.

Usage: python benchmarks/scaling.py [--words N]

`detect` reads VUA's text, from a cache that holds the built model.
"""

import argparse
import json
import statistics
import tempfile
from itertools import cycle, islice
from pathlib import Path

from measuring import command, processor

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.labels.sentence import merge_targets

WORDS_IN_A_SENTENCE = 18


def write_inputs(folder, rows):
    folder.mkdir()
    (folder / "text.txt").write_text("".join(" ".join(row.words) + "\n\n" for row in rows))
    for name, key in (("gold", "labels"), ("predicted", "tags")):
        lines = ({"words": row.words, key: [t.label for t in row.targets]} for row in rows)
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=11_000)
    sentences = parser.parse_args().words // WORDS_IN_A_SENTENCE
    print(processor())
    rows = merge_targets(read_sentences("vua18/train"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cache, table = folder / "cache", folder / "table.tsv.gz"
        (one := folder / "one.txt").write_text("Rumours poisoned the debate.")
        first, *later = (command("detect", one, cache=cache) for _ in range(8))
        print(f"the first detect, which builds the model: {first[0]:.1f} s, {first[1]:.2f} GB")
        times, peaks = zip(*later, strict=True)
        print(
            f"one sentence, {len(times)} runs: {statistics.median(times):.2f} s "
            f"({min(times):.2f} to {max(times):.2f}), {max(peaks):.2f} GB"
        )

        _, *times = (command("detect", one, "--model", "mini", cache=cache)[0] for _ in range(8))
        print(f"with mini: {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")

        # The other two commands are so fast that they get ten times as much.
        inputs = [
            write_inputs(folder / str(times), list(islice(cycle(rows), times * sentences)))
            for times in (1, 10, 100)
        ]
        commands = {
            "detect": [("detect", each / "text.txt", "--format", "jsonl") for each in inputs[:2]],
            "score": [("score", e / "gold.jsonl", e / "predicted.jsonl") for e in inputs[1:]],
            "build-visibility": [
                ("build-visibility", each / "text.txt", "--output-file", table)
                for each in inputs[1:]
            ],
        }
        for title, lines in commands.items():
            (time, peak), (longer, higher) = (command(*line, cache=cache) for line in lines)
            print(
                f"{title}: {time:.1f} s and {peak:.2f} GB; ten times as much, {longer:.1f} s "
                f"({longer / time:.1f} times) and {higher:.2f} GB ({higher / peak - 1:+.0%})"
            )


if __name__ == "__main__":
    main()

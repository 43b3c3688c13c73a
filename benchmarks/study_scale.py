"""The processor time of a study of many short posts, in few groups and in many.

Usage: python benchmarks/study_scale.py [--posts N] [--groups N ...] [--model NAME]

The posts are sentences of the State of the Union speeches. They are marked once, and the time of
that is given apart.
"""

import argparse
import csv
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from metaphor_allennlp.core.corpora import named_texts
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import split_text


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=20_000)
    parser.add_argument("--groups", type=int, nargs="+", default=[2, 2000])
    parser.add_argument("--model", default="mini")
    args = parser.parse_args()
    speeches = [*named_texts.read("state-union").values(), *named_texts.read("inaugural").values()]
    posts = [each.text for each in split_text(speeches, language_named()) if each.forms]
    generator = random.Random(0)
    with tempfile.TemporaryDirectory() as work:
        with open(table := Path(work, "posts.csv"), "w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(["text", *(f"of_{count}" for count in args.groups)])
            chosen = generator.sample(posts, args.posts)
            rows.writerows([post, *map(generator.randrange, args.groups)] for post in chosen)
        command = [
            sys.executable,
            "-m",
            "metaphor_allennlp",
            "study",
            table,
            "-s",
            Path(work, "out"),
        ]
        command += ["--text-column", "text", "--model", args.model]
        runs = {f"{count:,} groups": ["--group-by", f"of_{count}"] for count in args.groups}
        for title, grouping in {"marking, and one group": [], **runs}.items():
            start = processor_time()
            subprocess.run([*command, *grouping], check=True, capture_output=True)
            print(f"{title}: {processor_time() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()

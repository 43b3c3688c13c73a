"""The processor time of a study of many short posts, in few groups and in many.

Usage: python benchmarks/study_scale.py [--posts N] [--groups N ...] [--model NAME]

The posts are sentences of the State of the Union speeches. They are marked once, and the time of
that is given apart.
"""

import argparse
import csv
import random
import tempfile
import time
import warnings
from pathlib import Path

from metaphor_allennlp import MetaphorWarning, run_study
from metaphor_allennlp.corpora.unlabelled import named_texts
from metaphor_allennlp.text.languages import language_named
from metaphor_allennlp.text.segmenting import split_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=20_000)
    parser.add_argument("--groups", type=int, nargs="+", default=[2, 2000])
    parser.add_argument("--model", default="mini")
    args = parser.parse_args()
    speeches = [*named_texts("state-union").values(), *named_texts("inaugural").values()]
    posts = [each.text for each in split_text(speeches, language_named()) if each.forms]
    generator = random.Random(0)
    warnings.simplefilter("ignore", MetaphorWarning)
    with tempfile.TemporaryDirectory() as work:
        with open(table := Path(work, "posts.csv"), "w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(["text", *(f"of_{count}" for count in args.groups)])
            chosen = generator.sample(posts, args.posts)
            rows.writerows([post, *map(generator.randrange, args.groups)] for post in chosen)
        options = {"text_column": "text", "model": args.model, "folder": Path(work, "out")}
        for title, column in [("marking, and one group", None)] + [
            (f"{count:,} groups", f"of_{count}") for count in args.groups
        ]:
            start = time.process_time()
            study = run_study(table, group_by=column, **options)
            words = study.corpus.sizes.sum()
            print(f"{title}: {time.process_time() - start:.0f} s, for {words:,} words", flush=True)


if __name__ == "__main__":
    main()

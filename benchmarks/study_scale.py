"""The processor time and memory of a large study, from saved marks.

Usage: python benchmarks/study_scale.py STUDY WORK [--texts N] [--sentences N] [--groups N]

STUDY is the folder of a study of the inaugural speeches. Its sentences are drawn at random to make
the texts, with their words shuffled so that none is a copy. The earlier speeches make the odd
groups and the later ones the even, so there are findings, which take longer to test than none.
"""

import argparse
import os
import subprocess
import sys
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from metaphor_allennlp.core.marks.assembling import joined
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.inputs import study_file
from metaphor_allennlp.study.inputs.given_paths import stored_materials
from metaphor_allennlp.study.inputs.materials import Materials, table_with, texts_of
from metaphor_allennlp.study.labels import Label, append_labels
from metaphor_allennlp.study.layers import Layers
from metaphor_allennlp.study.settings import Settings

GENERATOR = np.random.default_rng(0)
LABELS = 400


def drawn_texts(table, args):
    whole, edges = joined(table[0], table), table.sentence_tokens
    words = np.array(table.words(np.arange(edges[-1])), object)
    values = {name: np.array(own, object) for name, own in whole.values.items()}
    is_late = np.repeat(np.arange(len(table)) >= len(table) / 2, table.sentence_counts)
    is_usual = (table.sentence_sizes > 0) & (table.sentence_sizes < 50)
    pools = [np.flatnonzero(is_usual & (is_late == side)) for side in (False, True)]
    for number in range(args.texts):
        group = number % args.groups
        chosen = GENERATOR.choice(pools[group % 2], args.sentences)
        parts = [edges[n] + GENERATOR.permutation(edges[n + 1] - edges[n]) for n in chosen]
        tokens = np.concatenate(parts)
        sizes = np.array(list(map(len, words[tokens])))
        starts = np.cumsum(sizes + 1) - sizes - 1
        yield replace(
            whole,
            name=f"texts/{number}.txt",
            metadata={"side": f"side {group}"},
            text=" ".join(words[tokens]),
            sentence_starts=starts[np.cumsum([0, *map(len, parts[:-1])])],
            starts=starts,
            ends=starts + sizes,
            **{key: getattr(whole, key)[tokens] for key in ("scores", "is_metaphor", "is_word")},
            values={name: own[tokens].tolist() for name, own in values.items()},
            spans={"expression": np.flatnonzero(whole.is_metaphor[tokens])[:, None] + [0, 1]},
        )


def prepare(args):
    """Save the marks, and some labels beside them."""
    documents = drawn_texts(table_with(stored_materials(args.study).texts), args)
    texts = texts_of((each.name, each) for each in documents)
    grouped = [text._replace(group=text.metadata["side"]) for text in texts]
    materials = Materials(Settings(group_by="side"), grouped)
    (args.work / "marks").mkdir(parents=True)
    with study_file.opened(args.work / "marks") as store:
        store.save(materials)
    finder = WordFinder(Layers(materials).own)
    marks = GENERATOR.choice(np.flatnonzero(finder.corpus.marked), LABELS).tolist()
    append_labels(args.work, [Label(**finder.place(n), coder="Ann", label=n % 2) for n in marks])
    print(f"{len(finder.corpus.marked):,} words in {args.texts:,} texts", flush=True)


def measure(title, *arguments):
    command = [sys.executable, "-m", "metaphor_allennlp", "study", *arguments]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"{title}: {used.ru_utime + used.ru_stime:.1f} s, {peak:.2f} GB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--texts", type=int, default=50_000)
    parser.add_argument("--sentences", type=int, default=1, help="in each text")
    parser.add_argument("--groups", type=int, default=2)
    args = parser.parse_args()
    # A child starts with its parent's peak memory, so the parent must not make the texts.
    (maker := get_context("spawn").Process(target=prepare, args=[args])).start()
    maker.join()
    out = args.work / "out"
    measure("a new study", args.work / "marks", "-s", out)
    (args.work / "labels.jsonl").replace(out / "labels.jsonl")
    measure(f"an update with {LABELS} labels", out, "-s", out)

"""Measures what int8 costs in accuracy, against the same model in float32.

Usage: python benchmarks/precision.py [MODEL] [DATA] [--one-scale]
"""

import argparse
import os
import tempfile
from itertools import chain

import numpy

from metaphor_allennlp.engines.fast import rounding
from metaphor_allennlp.evaluation.comparison import compare
from metaphor_allennlp.evaluation.gold import read_words
from metaphor_allennlp.loading import LoadedModel, Source

SENTENCES_AT_A_TIME = 400


def scores(model, precision, words):
    tagger = LoadedModel(Source(model, None, "cpu", precision))
    assert tagger._engine.precision == precision.replace("auto", "int8")
    sentences = list(dict.fromkeys(word.row.words for word in words))
    starts = range(0, len(sentences), SENTENCES_AT_A_TIME)
    blocks = ([list(s) for s in sentences[n : n + SENTENCES_AT_A_TIME]] for n in starts)
    found = dict(zip(sentences, chain(*(tagger(block, False) for block in blocks)), strict=True))
    return numpy.array([found[word.row.words]["scores"][word.target.index] for word in words])


def report(words, plain, fast):
    labels = [(each >= 0.5).astype(int) for each in (plain, fast)]
    found = compare(words, *([each.tolist()] for each in labels))
    low, high = (100 * end for end in found["difference_interval"])
    print(
        f"F1 {100 * found['a']['f1']:.2f} in float32 and {100 * found['b']['f1']:.2f} in int8: "
        f"{100 * found['difference']:+.2f} ({low:+.2f} to {high:+.2f}). "
        f"{(labels[0] != labels[1]).mean():.2%} of the marks differ. "
        f"Scores differ by {abs(plain - fast).mean():.4f} on average."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="base")
    parser.add_argument("data", nargs="?", default="vua18/test")
    parser.add_argument("--one-scale", action="store_true", help="round as naive int8 does")
    args = parser.parse_args()
    if args.one_scale:
        rounding._SHARING = 1.0
    words = read_words(args.data)
    with tempfile.TemporaryDirectory() as os.environ["METAPHOR_CACHE"]:
        report(words, *(scores(args.model, precision, words) for precision in ("float32", "auto")))


if __name__ == "__main__":
    main()

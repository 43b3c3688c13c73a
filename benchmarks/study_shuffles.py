"""What a study finds where there is nothing to find.

Usage: python benchmarks/study_shuffles.py speeches/ [--shuffles N] [options of `allennlp study`]

The texts are dealt to groups at random. For the rate's interval, groups are drawn from the texts
with replacement, and the truth is the rate of them all.
"""

import argparse

import numpy as np
from scipy.stats import chi2

from metaphor_allennlp.commands import marking
from metaphor_allennlp.commands.study import marked_texts
from metaphor_allennlp.study import inputs, intervals, keyness
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.text.documents import files_among


def marked_from(parser: argparse.ArgumentParser):
    """The options, and the texts, which come from the cache if a study has marked them."""
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--explain", action="store_true")
    marking.add_arguments(parser)
    args = parser.parse_args()
    files = list(files_among(args.paths))
    sources = inputs.sources_of(files, args.encoding, args.text_column, args.threshold)
    return args, marked_texts(sources, args, [])


def by_log_likelihood(found: keyness.Uses, sizes: np.ndarray, inside: np.ndarray) -> int:
    """The items that the usual test finds, with Bonferroni's correction."""
    sides = np.array([inside, ~inside]).T
    counts = found.counts @ sides
    expected = np.outer(counts.sum(axis=1), sizes @ sides / sizes.sum())
    statistic = 2 * (counts * np.log(np.maximum(counts, 1) / expected)).sum(axis=1)
    return int((chi2.sf(statistic, 1) * len(counts) < keyness.LEVEL).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shuffles", type=int, default=200)
    args, texts = marked_from(parser)
    corpus, generator = Corpus(texts, ["all"] * len(texts)), np.random.default_rng(0)
    uses, numbers = list(keyness.uses(corpus)), np.arange(len(texts))
    print(f"{len(texts)} texts, {corpus.sizes.sum():,} words,", end=" ")
    print(f"{sum(len(each.items) for each in uses):,} items")
    for title, groups in {"two halves": numbers % 2, "5 and the rest": numbers < 5}.items():
        ours, usual = [], []
        for seed in range(args.shuffles):
            dealt = generator.permutation(groups).astype(int)
            rows = keyness.keyness_rows(uses, corpus.sizes, dealt, ["a", "b"], seed)
            ours.append(sum(row["significant"] for row in rows if row["group"] == "a"))
            usual.append(by_log_likelihood(uses[0], corpus.sizes, dealt == 0))
        for name, found in {"keyness": ours, "log-likelihood": usual}.items():
            share = np.mean(np.array(found) > 0)
            print(f"{title}, {name}: anything in {share:.1%}, {np.mean(found):.2f} items a shuffle")

    metaphors = corpus.by_text(corpus.marked)
    truth = metaphors.sum() / corpus.sizes.sum()
    for size in (3, 5, 10, 30):
        draws = generator.integers(len(texts), size=(2000, size))
        rates = [intervals.rate(metaphors[each], corpus.sizes[each]) for each in draws]
        share = np.mean([rate.low <= truth <= rate.high for rate in rates])
        print(f"the interval of {size} texts covers the rate in {share:.1%}")


if __name__ == "__main__":
    main()

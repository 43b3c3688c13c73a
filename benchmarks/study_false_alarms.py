"""How often a study finds something where there is nothing to find, and what it can still find.

Usage: python benchmarks/study_false_alarms.py FOLDER [--unit president] [--trials N]

FOLDER holds a study of long texts, such as `allennlp study state-union -s FOLDER`. Each trial deals
them to two groups at random, and counts as an alarm if any item is significant.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.stats import chi2

from metaphor_allennlp.study.corpus import Corpus, coded
from metaphor_allennlp.study.inputs.given_paths import stored_materials
from metaphor_allennlp.study.statistics import intervals, keyness, trends
from metaphor_allennlp.study.statistics.items import all_items
from metaphor_allennlp.study.statistics.permutation import RateComparison

EXCERPT, WHOLE_TEXTS, SHUFFLES = 500, 10, 500


class Trials:
    def __init__(self, corpus: Corpus, speakers: np.ndarray) -> None:
        self.corpus, self.speakers = corpus, speakers
        self.generator = np.random.default_rng(0)
        self.kinds = all_items(corpus)
        sizes = [len(items.names) for items in self.kinds.values()]
        self.items = sum(sizes)
        firsts = np.cumsum(sizes) - sizes
        self.words = np.concatenate([items.words for items in self.kinds.values()])
        pairs = zip(self.kinds.values(), firsts, strict=True)
        self.codes = np.concatenate([items.codes + first for items, first in pairs])

    def counts(self, unit_of_text: np.ndarray, kept: np.ndarray | None = None):
        """The marks as (items, units), and each unit's words, among the words that are kept."""
        kept = np.ones(len(self.corpus.marked), bool) if kept is None else kept
        unit_of_word, own = unit_of_text[self.corpus.text_of_word], kept[self.words]
        places = (self.codes[own], unit_of_word[self.words[own]])
        shape = (self.items, unit_of_text.max() + 1)
        return sparse.csr_array((np.ones(own.sum()), places), shape), np.bincount(
            unit_of_word[kept]
        )

    def significant(self, counts, words: np.ndarray, inside: np.ndarray) -> tuple:
        """The items that the study's test finds, and those that log-likelihood finds."""
        is_tested = counts.sum(axis=1) >= keyness.FEWEST_USES
        tested = np.flatnonzero(is_tested & (np.diff(counts.indptr) >= intervals.FEWEST_UNITS))
        seed = int(self.generator.integers(1 << 30))
        _, p = RateComparison(counts[tested], words).test(inside, SHUFFLES, seed)
        here, there = (counts[tested] @ side.astype(float) for side in (inside, ~inside))
        usual = keyness.log_likelihood(here, words[inside].sum(), there, words[~inside].sum())
        return tested[p < keyness.LEVEL], tested[chi2.sf(usual, 1) * len(tested) < keyness.LEVEL]

    def dealt(self, units: int, size: int) -> np.ndarray:
        return self.generator.permutation(units) < size

    def texts_in_halves(self) -> tuple:
        count = len(self.corpus.texts)
        return self.significant(*self.counts(np.arange(count)), self.dealt(count, count // 2))

    def speakers_as_units(self) -> tuple:
        count = self.speakers.max() + 1
        return self.significant(*self.counts(self.speakers), self.dealt(count, count // 2))

    def speakers_with_texts_as_units(self) -> tuple:
        count = self.speakers.max() + 1
        inside = self.dealt(count, count // 2)[self.speakers]
        return self.significant(*self.counts(np.arange(len(self.speakers))), inside)

    def _whole_and_excerpts(self) -> tuple:
        corpus = self.corpus
        is_whole = self.dealt(len(corpus.texts), WHOLE_TEXTS)
        starts = corpus.firsts + self.generator.integers(np.maximum(corpus.sizes - EXCERPT, 1))
        place = np.arange(len(corpus.marked)) - starts[corpus.text_of_word]
        kept = is_whole[corpus.text_of_word] | ((place >= 0) & (place < EXCERPT))
        return *self.counts(np.arange(len(corpus.texts)), kept), is_whole

    def whole_texts_against_excerpts(self) -> tuple:
        return self.significant(*self._whole_and_excerpts())

    def planted(self, in_excerpts: bool) -> bool:
        """Make an item with 0.5 to 2 marks in 1,000 words three times as common in one group."""
        count = len(self.corpus.texts)
        halves = (*self.counts(np.arange(count)), self.dealt(count, count // 2))
        counts, words, inside = self._whole_and_excerpts() if in_excerpts else halves
        rates = 1000 * counts.sum(axis=1) / words.sum()
        item = self.generator.choice(np.flatnonzero((rates >= 0.5) & (rates <= 2)))
        more = self.generator.poisson(2 * counts[[item]].toarray()[0] * inside)
        added = sparse.csr_array((more, (np.full(count, item), np.arange(count))), counts.shape)
        added.eliminate_zeros()
        return item in self.significant(counts + added, words, inside)[0]

    def trend_alarms(self, times: np.ndarray) -> tuple[bool, bool]:
        """The speakers' places in time are shuffled. Whether the rate, or any item, has a trend."""
        middles = np.bincount(self.speakers, times) / np.bincount(self.speakers)
        moved = times + (self.generator.permutation(middles) - middles)[self.speakers]
        rows = [line.row for line in trends.trends_of(self.corpus, self.kinds, moved)]
        items = [row for row in rows if row["kind"] != trends.TOTAL]
        return rows[0]["significant"], any(row["significant"] for row in items)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--unit", default="president")
    parser.add_argument("--time", default="year")
    parser.add_argument("--trials", type=int, default=400)
    args = parser.parse_args()
    texts = [text.document for text in stored_materials(args.folder).texts]
    names, speakers = coded(text.metadata[args.unit] for text in texts)
    corpus = Corpus(texts, ["all"] * len(texts), speakers.tolist())
    trials, repeats = Trials(corpus, speakers), range(args.trials)
    print(f"{len(texts)} texts, {len(names)} speakers, {corpus.sizes.sum():,} words")
    for trial in (
        trials.texts_in_halves,
        trials.speakers_as_units,
        trials.speakers_with_texts_as_units,
        trials.whole_texts_against_excerpts,
    ):
        ours, usual = np.mean([[len(found) > 0 for found in trial()] for _ in repeats], axis=0)
        print(f"{trial.__name__}: alarms in {ours:.1%}; by log-likelihood, {usual:.1%}", flush=True)
    for name, in_excerpts in (("halves", False), ("whole texts against excerpts", True)):
        power = np.mean([trials.planted(in_excerpts) for _ in repeats])
        print(f"a planted difference, {name}: found in {power:.1%}", flush=True)
    times = np.array([float(text.metadata[args.time]) for text in texts])
    rate, item = np.mean([trials.trend_alarms(times) for _ in repeats], axis=0)
    print(
        f"speakers shuffled in time: a trend in the rate in {rate:.1%}, in any item in {item:.1%}"
    )

    metaphors, words = (
        corpus.by_unit(each) for each in (corpus.by_text(corpus.marked), corpus.sizes)
    )
    truth = metaphors.sum() / words.sum()
    for size in (3, 5, 10, 30):
        draws = trials.generator.integers(len(words), size=(2000, size))
        covered = [
            r.low <= truth <= r.high for r in intervals.rates(metaphors[draws], words[draws])
        ]
        print(f"the interval from {size} speakers covers the rate in {np.mean(covered):.1%}")


if __name__ == "__main__":
    main()

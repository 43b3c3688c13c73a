"""How often a study finds something where there is nothing to find, and what it can still find.

Usage: python benchmarks/study_false_alarms.py FOLDER [--trials N]

FOLDER holds a study of `state-union`. Each trial deals its speeches, or their sentences as posts,
to groups at random. It is an alarm if any item is significant. For the power, a source with 0.5 to
2 marks in 1,000 words is thinned to a third in one group, or in the later half of the time.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from metaphor_allennlp.core.marks.assembling import SentenceMarks, document_of
from metaphor_allennlp.core.marks.coding import coded
from metaphor_allennlp.core.marks.table_making import table_of
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.inputs.given_paths import stored_materials
from metaphor_allennlp.study.inputs.materials import table_with
from metaphor_allennlp.study.inputs.units import units_of
from metaphor_allennlp.study.statistics import intervals, keyness, trends
from metaphor_allennlp.study.statistics.items import MAPPING, SOURCE, TARGET, all_items

keyness.SHUFFLES = 500
EXCERPT, WHOLE_TEXTS, POSTS, REPOSTS = 500, 10, 1000, 30
GENERATOR = np.random.default_rng(0)


def post_of(*sentences):
    """Make one text of some sentences, each given as its document and its number there."""
    parts, start = [], 0
    for text, number in sentences:
        rows, words = slice(*text.sentence_rows[number : number + 2]), text.sentence_text(number)
        offsets = np.column_stack([text.starts[rows], text.ends[rows]])
        offsets += start - text.sentence_starts[number]
        arrays = (each[rows].tolist() for each in (text.scores, text.is_metaphor, text.is_word))
        values = {name: column[rows] for name, column in text.values.items()}
        parts.append(SentenceMarks(start, words, offsets.tolist(), *arrays, values))
        start += len(words)
    return replace(document_of(text, parts), metadata={})


def halves(count):
    return np.where(GENERATOR.permutation(count) < count // 2, "a", "b")


class Designs:
    """Each method gives a corpus in which the groups do not differ, and any times."""

    def __init__(self, texts):
        self.texts, self.whole = texts, Corpus(texts, ["all"] * len(texts))
        self.presidents = coded(text.metadata["president"] for text in texts)[1]
        self.years = np.array([float(text.metadata["year"]) for text in texts])
        lengths = [(text, np.diff(text.sentence_rows)) for text in texts]
        self.sentences = [(t, n) for t, own in lengths for n in np.flatnonzero(own > 12)]

    def _speeches(self, groups, unit, times=None):
        metadata = [{"president": each["president"]} for each in self.texts.metadata]
        corpus = Corpus(self.texts, list(groups), units_of(metadata, groups, unit, times).of_text)
        for name in ("_coded", "mapped", "can_be_paired", "is_content", "is_copy", "judged"):
            setattr(corpus, name, getattr(self.whole, name))
        return corpus, times

    def _sentences(self, count):
        return [self.sentences[n] for n in GENERATOR.choice(len(self.sentences), count, False)]

    def _moved_years(self):
        middles = np.bincount(self.presidents, self.years) / np.bincount(self.presidents)
        return self.years + (GENERATOR.permutation(middles) - middles)[self.presidents]

    def half_of_the_speeches_each(self):
        return self._speeches(halves(len(self.texts)), "text")

    def whole_speeches_against_excerpts(self):
        is_whole = GENERATOR.permutation(len(self.texts)) < WHOLE_TEXTS
        corpus, _ = self._speeches(np.where(is_whole, "a", "b"), "text")
        starts = corpus.firsts + GENERATOR.integers(np.maximum(corpus.sizes - EXCERPT, 1))
        place = np.arange(len(corpus.marked)) - starts[corpus.text_of_word]
        is_read = is_whole[corpus.text_of_word] | ((place >= 0) & (place < EXCERPT))
        corpus.is_copy = corpus.is_copy | ~is_read  # The tests leave these words out.
        return corpus, None

    def whole_presidents_but_for_one_speech(self):
        groups = halves(self.presidents.max() + 1)[self.presidents]
        stray = GENERATOR.integers(len(groups))
        groups[stray] = "b" if groups[stray] == "a" else "a"
        return self._speeches(groups, None)

    def presidents_shuffled_in_time(self):
        return self._speeches(["all"] * len(self.texts), None, self._moved_years())

    def the_same_with_a_group_for_each_year(self):
        times = self._moved_years()
        return self._speeches(times.round().astype(str), "president", times)

    def one_group_speaks_more_of_money(self):
        corpus, _ = self.half_of_the_speeches_each()
        targets, codes = corpus.coded(TARGET)
        is_first = (corpus.group_of_text == 0)[corpus.text_of_word]
        thin(corpus, (codes == targets.index("money")) & is_first)
        return corpus, None

    def one_post_is_repeated(self):
        posts = [post_of(each) for each in self._sentences(POSTS)]
        repeated = next(post for post in posts if post.has(TARGET))
        texts = table_of([*posts, *[repeated] * REPOSTS])
        return Corpus(texts, [*halves(POSTS), *"a" * REPOSTS]), None

    def one_group_has_a_footer(self):
        footer, groups = self._sentences(2), halves(POSTS)
        pairs = zip(self._sentences(POSTS), groups, strict=True)
        texts = table_of([post_of(own, *footer * (g == "a")) for own, g in pairs])
        return Corpus(texts, list(groups)), None


def thin(corpus, words):
    kept = ~words | (GENERATOR.random(len(words)) < 1 / 3)
    corpus.mapped, corpus.marked = corpus.mapped & kept, corpus.marked & kept


def findings(corpus, times, kinds=None):
    items, seed = all_items(corpus), int(GENERATOR.integers(1 << 30))
    if times is None:
        rows = keyness.keyness_rows(corpus, items.values(), seed)
    else:
        rows = [line.row for line in trends.trends_of(corpus, items, times)]
    found = (row for row in rows if row["significant"] and row["kind"] != trends.TOTAL)
    return {row["item"] for row in found if kinds is None or row["kind"] in kinds}


def is_planted_found(corpus, times):
    sources = all_items(corpus)[SOURCE]
    rates = 1000 * np.bincount(sources.codes) / len(corpus.marked)
    item = GENERATOR.choice(np.flatnonzero((rates >= 0.5) & (rates <= 2)))
    side = corpus.group_of_text == 1 if times is None else times > np.median(times)
    own = np.isin(np.arange(len(corpus.marked)), sources.words[sources.codes == item])
    thin(corpus, own & side[corpus.text_of_word])
    return sources.names[item] in findings(corpus, times, [SOURCE])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    args = parser.parse_args()
    designs = Designs(table_with(stored_materials(args.folder).texts))
    for name in (each for each in vars(Designs) if not each.startswith("_")):
        design, kinds = getattr(designs, name), [MAPPING] if "money" in name else None
        alarms = sum(bool(findings(*design(), kinds)) for _ in range(args.trials))
        power = sum(is_planted_found(*design()) for _ in range(args.trials // 4))
        print(f"{name}: {alarms} alarms in {args.trials}; found {power} of {args.trials // 4}")

    corpus = designs.whole
    counts = corpus.by_text(corpus.marked), corpus.sizes
    metaphors, words = (np.bincount(designs.presidents, each) for each in counts)
    for size in (3, 5, 10, 30):
        draws = GENERATOR.integers(len(words), size=(2000, size))
        found = intervals.rates(metaphors[draws], words[draws])
        covered = np.mean([r.low <= metaphors.sum() / words.sum() <= r.high for r in found])
        print(f"the interval from {size} presidents covers the rate in {covered:.1%}")
    for shape in (0.2, 0.5):  # Of the gamma distribution of ten units' own rates.
        sizes = GENERATOR.integers(1000, 5000, (4000, 10))
        marks = GENERATOR.poisson(sizes * GENERATOR.gamma(shape, 0.003 / shape, sizes.shape))
        covered = np.mean([r.low <= 0.003 <= r.high for r in intervals.rates(marks, sizes)])
        print(f"where units' rates vary by {shape**-0.5:.1f} times the mean, in {covered:.1%}")


if __name__ == "__main__":
    main()

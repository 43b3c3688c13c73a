"""Metaphors in 1,000 words: of each text and each group, whole and in parts."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from metaphor_allennlp.core.formats.tables import metadata_column
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics import intervals, keyness
from metaphor_allennlp.study.statistics.intervals import FEWEST_UNITS, Estimate, Row, cells
from metaphor_allennlp.study.statistics.items import (
    MAPPING,
    SOURCE,
    Items,
    commonest,
    shares_without,
)

ENOUGH_UNITS = 5


class Count(NamedTuple):
    """One rate. `among` is all or content, and `by` is total, pos, or a kind of item."""

    among: str
    by: str
    category: str
    marks: np.ndarray  # The words that it counts.
    words: np.ndarray  # By text, the words among which it counts them.

    @property
    def prefix(self) -> str:
        return "content_" if self.among == "content" else ""


def totals(corpus: Corpus) -> list[Count]:
    """The rate among all words and, if the model gives parts of speech, among content words."""
    found = [Count("all", "total", "", np.flatnonzero(corpus.marked), corpus.sizes)]
    if corpus.has("is_content"):
        marks = np.flatnonzero(corpus.marked & corpus.is_content)
        found.append(Count("content", "total", "", marks, corpus.by_text(corpus.is_content)))
    return found


def _counts(corpus: Corpus, kinds: Mapping[str, Items]) -> Iterator[Count]:
    """A part of speech is counted among its own words, and an item among all or content words."""
    yield from (wholes := totals(corpus))
    tags, tag_of = corpus.coded("pos")
    for tag in sorted(filter(None, tags)):
        chosen = tag_of == tags.index(tag)
        yield Count(
            "all", "pos", tag, np.flatnonzero(chosen & corpus.marked), corpus.by_text(chosen)
        )
    for kind, items in kinds.items():
        if kind in ("lemma", "domain", MAPPING):  # These are too many, and have other tables.
            continue
        for whole in wholes if kind == SOURCE else wholes[:1]:
            for name, item in sorted(zip(items.names, range(len(items.names)), strict=True)):
                marks = items.words[items.places[item]]
                if whole.among == "content":
                    marks = marks[corpus.is_content[marks]]
                yield Count(whole.among, kind, name, marks, whole.words * items.eligible)


class Rates:
    """The rows of three tables: `groups`, `rates` and `texts`."""

    def __init__(self, corpus: Corpus, kinds: Mapping[str, Items]) -> None:
        self._corpus, self._kinds = corpus, kinds
        self._counts = list(_counts(corpus, kinds))
        self._metaphors = np.array([corpus.by_text(count.marks) for count in self._counts])
        self._words = np.array([count.words for count in self._counts])
        self._by_group = list(self._summaries())

    def _summaries(self) -> Iterator[list[tuple[Count, Row]]]:
        """For each group, the cells of each count. `difference` is from all the other texts.

        Among many groups, a small one has no row for a category in which it has no metaphor.
        """
        corpus = self._corpus
        checked = np.array([corpus.by_text(c.marks[corpus.checked[c.marks]]) for c in self._counts])
        metaphors, words, checked = map(corpus.by_unit, (self._metaphors, self._words, checked))
        all_metaphors, all_words = metaphors.sum(1), words.sum(1)
        tested = set(keyness.tested_groups(corpus))
        is_total = np.array([count.by == "total" for count in self._counts])
        for group, units in enumerate(corpus.units_by_group):
            has_every_row = group in tested or len(corpus.groups) <= keyness.MANY_GROUPS
            shown = np.flatnonzero(is_total | metaphors[:, units].any(1) | has_every_row)
            found, sizes, looked_at = (e[np.ix_(shown, units)] for e in (metaphors, words, checked))
            if group in tested:
                others = corpus.group_of_unit != group
                rest = intervals.rates(metaphors[:, others], words[:, others])
            else:
                parts, wholes = all_metaphors[shown] - found.sum(1), all_words[shown] - sizes.sum(1)
                rest = intervals.estimates(parts / np.where(wholes, wholes, np.nan))
            sums = np.array([sizes.sum(1), found.sum(1), looked_at.sum(1)], int).T.tolist()
            summaries = map(_summary, intervals.rates(found, sizes), rest, sums)
            yield list(zip(map(self._counts.__getitem__, shown.tolist()), summaries, strict=True))

    def group_rows(self) -> Iterator[Row]:
        corpus = self._corpus
        texts = np.bincount(corpus.group_of_text).tolist()
        for group, summaries in enumerate(self._by_group):
            units = len(corpus.units_by_group[group])
            row: Row = {"group": corpus.groups[group], "texts": texts[group]}
            for count, summary in summaries:
                if count.by == "total":
                    row |= {count.prefix + name: value for name, value in summary.items()}
            yield row | {"units": units, "note": _note(units, texts[group])}

    def category_rows(self) -> Iterator[Row]:
        corpus, lemmas = self._corpus, self._corpus.coded("lemma")
        without = {kind: shares_without(corpus, items) for kind, items in self._kinds.items()}
        numbers = {
            kind: {name: item for item, name in enumerate(items.names)}
            for kind, items in self._kinds.items()
        }
        for group, summaries in enumerate(self._by_group):
            for count, summary in summaries:
                row: Row = {"group": corpus.groups[group], "among": count.among, "by": count.by}
                row |= {
                    "category": count.category,
                    **summary,
                    "lemmas": None,
                    "share_with_none": None,
                }
                if items := self._kinds.get(count.by):
                    marks = items.marks_of(group, numbers[count.by][count.category])
                    row["lemmas"] = commonest(lemmas, marks) if len(marks) else ""
                    row["share_with_none"] = without[count.by][group]
                yield row

    def text_rows(self) -> Iterator[Row]:
        corpus = self._corpus
        table: dict[str, list] = {"file": corpus.texts.names}
        table["group"] = [corpus.groups[group] for group in corpus.group_of_text.tolist()]
        for count, metaphors, words in zip(self._counts, self._metaphors, self._words, strict=True):
            if count.by == "total":
                table[f"{count.prefix}words"] = words.tolist()
                table[f"{count.prefix}metaphors"] = metaphors.tolist()
            kind = "" if count.by in ("total", "pos", SOURCE) else count.by
            name = "_".join(filter(None, [f"{count.prefix}rate", kind, count.category]))
            rates = np.round(1000 * metaphors / np.maximum(words, 1), 2)
            table[name] = intervals.with_none(np.where(words > 0, rates, np.nan))
        table["checked_metaphors"] = corpus.by_text(corpus.marked & corpus.checked).tolist()
        for key in corpus.texts.metadata_keys:
            table[metadata_column(key)] = [own.get(key) for own in corpus.texts.metadata]
        for values in zip(*table.values(), strict=True):
            yield dict(zip(table, values, strict=True))


def _summary(rate: Estimate, others: Estimate, sums: list[int]) -> Row:
    words, metaphors, checked = sums
    row = {"words": words, "metaphors": metaphors, **cells("rate", rate)}
    row |= cells("difference", intervals.difference(rate, others))
    return row | {"checked_metaphors": checked}


def _note(units: int, texts: int) -> str:
    what = "texts" if units == texts else "units"
    if units < FEWEST_UNITS:
        return f"too few {what} for an interval or for keyness, which need {FEWEST_UNITS}"
    return f"few {what}: only a great difference can show" if units < ENOUGH_UNITS else ""

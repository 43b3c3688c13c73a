"""The table of mappings: how often each group speaks of each target in terms of each source."""

from collections.abc import Iterator, Mapping
from itertools import groupby

import numpy as np
from scipy import sparse

from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics import intervals
from metaphor_allennlp.study.statistics.intervals import Row, cells
from metaphor_allennlp.study.statistics.items import (
    MAPPING,
    SOURCE,
    TARGET,
    Items,
    commonest,
    dispersion,
    shares_without,
)

COLUMNS = (
    *("group", "target", "source", "mapping", "metaphors", "expressions", "rate", "rate_low"),
    *("rate_high", "lemmas", "topics", "texts_with", "units_with", "dispersion"),
    *("checked_metaphors", "share_with_none"),
)
_CELLS_AT_ONCE = 100_000


def mapping_rows(corpus: Corpus, kinds: Mapping[str, Items]) -> Iterator[Row]:
    """A row for each mapping that a group uses, from its commonest to its rarest."""
    if (mappings := kinds.get(MAPPING)) is None:
        return
    expressions = corpus.expressions_of(mappings.words)
    without = shares_without(corpus, mappings)
    unit_sizes = corpus.by_unit(mappings.text_sizes)
    by_unit = corpus.by_unit(mappings.counts).tocsc()
    for group, found in groupby(mappings.marks, lambda cell: cell[0]):
        items, units = [item for _, item in found], corpus.units_by_group[group]
        counts, sizes = by_unit[:, units].tocsr()[items], unit_sizes[units]
        rows, size, units_with = [], sizes.sum(), (counts > 0).sum(1).tolist()
        for item, used_in, rate in zip(items, units_with, _rates(counts, sizes), strict=True):
            marks = mappings.marks_of(group, item)
            texts, in_texts = np.unique(corpus.text_of_word[marks], return_counts=True)
            rows.append(
                {
                    "group": corpus.groups[group],
                    "target": _value(corpus, TARGET, marks[0]),
                    "source": _value(corpus, SOURCE, marks[0]),
                    "mapping": mappings.names[item],
                    "metaphors": len(marks),
                    "expressions": len(set(expressions[mappings.words.searchsorted(marks)])),
                    **cells("rate", rate, digits=3),
                    "lemmas": commonest(corpus.coded("lemma"), marks),
                    "topics": commonest(corpus.topic_lemmas, marks),
                    "texts_with": len(texts),
                    "units_with": used_in,
                    "dispersion": dispersion(in_texts, corpus.sizes[texts] / size),
                    "checked_metaphors": int(corpus.checked[marks].sum()),
                    "share_with_none": without[group],
                }
            )
        yield from sorted(rows, key=lambda row: (-row["metaphors"], row["mapping"]))


def _rates(counts: sparse.csr_array, sizes: np.ndarray) -> Iterator[intervals.Estimate]:
    """Estimate a few rows at a time, since a table of all mappings and units can take gigabytes."""
    step = max(_CELLS_AT_ONCE // len(sizes), 1)
    for first in range(0, counts.shape[0], step):
        yield from intervals.rates(counts[first : first + step].toarray(), sizes)


def _value(corpus: Corpus, name: str, word: int) -> str:
    values, codes = corpus.coded(name)
    return values[codes[word]]

"""Sets each group, which may be one text, against a reference corpus."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from metaphor_allennlp.core.marks.coding import split_by
from metaphor_allennlp.core.marks.table_making import gathered, parts_of
from metaphor_allennlp.core.marks.text_table import TextTable
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics import keyness, rates
from metaphor_allennlp.study.statistics.intervals import Row, rounded
from metaphor_allennlp.study.statistics.items import all_items, commonest, shares_without
from metaphor_allennlp.study.statistics.trends import TOTAL

COLUMNS = (
    *("group", "kind", "item", "metaphors", "rate", "reference_metaphors", "reference_rate"),
    *("percentile", "reference_texts", "log_ratio", "log_likelihood", "p_adjusted"),
    *("significant", "checked_metaphors", "is_content", "lemmas", "share_with_none"),
)
MOST_GROUPS = 20
_FEWEST_USES = 3


def reference_rows(
    corpus: Corpus, reference: TextTable, units: Sequence[Any], seed: int
) -> Iterator[Row]:
    """For each group, its overall rates, and then its items from the most overused down.

    `percentile` is the share of the reference's texts with a lower rate, with ties counted half.
    Only a group of three units or more has a p: one text's habits cannot be told from its subject.
    """
    for group, texts in enumerate(split_by(corpus.group_of_text, len(corpus.groups))):
        own = parts_of((corpus.texts, text) for text in texts.tolist())
        is_own = np.repeat(corpus.group_of_text == group, corpus.sizes)
        both = Corpus(
            gathered([*own, (reference, range(len(reference)))]),
            ["a"] * len(texts) + ["b"] * len(reference),
            [*corpus.unit_of_text[texts].tolist(), *units],
            np.flatnonzero(corpus.checked[is_own]).tolist(),
            corpus.levels,
            corpus.count_copies,
        )
        for row in (*_overall(both), *_items(both, len(corpus.groups), seed)):
            yield dict.fromkeys(COLUMNS) | row | {"group": corpus.groups[group]}


def _overall(both: Corpus) -> Iterator[Row]:
    for count in reversed(rates.totals(both)):
        cells = _cells(both, count.marks, both.by_text(count.marks), count.words)
        if cells:
            yield {"kind": TOTAL, "item": f"{count.among} words", **cells}


def _items(both: Corpus, groups: int, seed: int) -> list[Row]:
    kinds = all_items(both)
    tested = {
        (row["kind"], row["item"]): row
        for row in keyness.keyness_rows(both, kinds.values(), seed)
        if row["group"] == "a"
    }
    rows = []
    for kind, items in kinds.items():
        without = shares_without(both, items)[0]
        for (group, item), marks in items.marks.items():
            if group or len(marks) < _FEWEST_USES:
                continue
            counts = items.counts[[item]].toarray()[0]
            if not (cells := _cells(both, marks, counts, items.text_sizes)):
                continue
            row = {"kind": kind, "item": items.names[item], **cells}
            if kind == "lemma":
                row["is_content"] = int(2 * both.is_content[marks].sum() >= len(marks))
            else:
                row["lemmas"] = commonest(both.coded("lemma"), marks)
                row["share_with_none"] = without
            if test := tested.get((kind, items.names[item])):
                p = min(1.0, test["p_adjusted"] * groups)
                row["p_adjusted"] = rounded(p, 4)
                row["significant"] = int(test["significant"] and p < keyness.LEVEL)
            rows.append(row)
    return sorted(rows, key=lambda row: -np.copysign(row["log_likelihood"], row["log_ratio"]))


def _cells(both: Corpus, marks: np.ndarray, counts: np.ndarray, words: np.ndarray) -> Row:
    """`counts` and `words` are by text. There are no cells if either side lacks such words."""
    own, others = ((both.group_of_text == side) & (words > 0) for side in (0, 1))
    if not (own.any() and others.any()):
        return {}
    count, size = counts[own].sum(), words[own].sum()
    other, other_size = counts[others].sum(), words[others].sum()
    rate, other_rates = count / size, counts[others] / words[others]
    below = (other_rates < rate).mean() + (other_rates == rate).mean() / 2
    likelihood = keyness.log_likelihood(count, size, other, other_size) if count + other else 0
    return {
        "metaphors": int(count),
        "rate": rounded(1000 * rate),
        "reference_metaphors": int(other),
        "reference_rate": rounded(1000 * other / other_size),
        "percentile": rounded(100 * below, 1),
        "reference_texts": len(other_rates),
        "log_ratio": rounded(np.log2(max(count, 0.5) / size * other_size / max(other, 0.5))),
        "log_likelihood": rounded(float(likelihood), 2),
        "checked_metaphors": int(both.checked[marks].sum()),
    }

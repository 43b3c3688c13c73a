"""Recovers the marks from which version 1 of a study's folder drew its sample.

A sample is stratified by the marks. Today's model marks some words differently, so the sample's
labels give the same corrected rates only with the earlier marks as their strata.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.study.coding import sampling
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.user_tables import read_rows

_NEEDED = ("file", "start", "label")


def changed_marks(
    samples: Mapping[Path, Mapping[str, Any]], finder: WordFinder, seed: int
) -> list[int]:
    """List the words that version 1 marked differently. `samples` are from `version_1_samples`.

    A folder's marks are used only if they give its recorded sample again. So the list is empty if
    the texts or the groups have changed, or if its words.csv was edited.
    """
    corpus = finder.corpus
    for folder, recorded in samples.items():
        with suppress(MetaphorError, OSError, LookupError, TypeError, ValueError):
            changed = np.flatnonzero(_marks_in(folder / "words.csv", finder) != corpus.marked)
            sample = sampling.sample_of_version_1(corpus, 0, seed, changed.tolist())
            if sampling.as_version_1_named_it(sample).draw == recorded["draw"]:
                return changed.tolist()
    return []


def _marks_in(table: Path, finder: WordFinder) -> np.ndarray:
    starts = defaultdict(list)
    for _, row in read_rows(table, lambda names: set(_NEEDED) <= set(names), ", ".join(_NEEDED)):
        if int(row["label"]):
            starts[row["file"]].append(int(row["start"]))
    by_text = {text: own for file, own in starts.items() for text in finder.texts_named(file)}
    texts = enumerate(zip(finder.corpus.texts, finder.corpus.rows, strict=True))
    return np.concatenate([np.isin(t.starts[rows], by_text.get(n, [])) for n, (t, rows) in texts])

"""Recovers the marks from which version 1 of a study's folder drew its sample.

A sample is stratified by the marks. Today's model marks some words differently, so the sample's
labels give the same corrected rates only with the earlier marks as their strata.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.common.storage import read_json
from metaphor_allennlp.study.coding import sampling
from metaphor_allennlp.study.coding.checked_files import VERSION_1_FILES
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.user_tables import read_rows

_NEEDED = ("file", "start", "label")


def version_1_folders(places: Iterable[Path]) -> list[Path]:
    """The folders among these, or set aside in them, that hold the results of version 1."""
    found = []
    for folder in dict.fromkeys(f for place in places for f in (place, place / VERSION_1_FILES)):
        with suppress(MetaphorError, OSError, LookupError, TypeError):
            record = read_json(folder / "study.json")
            if (record["format"], record["format_version"]) == ("study", 1):
                found.append(folder)
    return found


def changed_marks(folders: Iterable[Path], finder: WordFinder, seed: int) -> list[int]:
    """The words whose mark differs from that in the first folder whose sample they give again.

    There are none if the texts or the groups have changed, or the folder's words.csv was edited.
    """
    corpus = finder.corpus
    for folder in folders:
        with suppress(MetaphorError, OSError, LookupError, TypeError, ValueError):
            draw = read_json(folder / "study.json")["sample"]["draw"]
            changed = np.flatnonzero(_marks_in(folder / "words.csv", finder) != corpus.marked)
            sample = sampling.sample_of_version_1(corpus, 0, seed, changed.tolist())
            if sampling.as_version_1_named_it(sample).draw == draw:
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

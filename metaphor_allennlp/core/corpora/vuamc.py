"""The distinctions in VUA that the shared task dropped, joined to the shared task's words."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.text.decoding import read_text

Unit = dict[str, str]  # A row of the corpus: one lexical unit, which may be several words.


def with_types(rows: list[Sentence], files: Iterable[Path]) -> list[Sentence]:
    """Give each word the type `direct`, `signal` or `other`, in the rows that the files have."""
    typed = []
    for row, units in with_units(rows, files):
        types = {place: _type_of(unit) for unit, places in units for place in places}
        targets = (t.with_values(metaphor_type=types.get(t.index, "other")) for t in row.targets)
        typed.append(replace(row, targets=tuple(targets)))
    return typed


def telling_rows(rows: list[Sentence]) -> list[Sentence]:
    """Keep each row with a direct metaphor, a signal or the word "like", and some of the rest."""
    return [
        row
        for number, row in enumerate(rows)
        if any(target.value("metaphor_type") != "other" for target in row.targets)
        or "like" in row.words
        or number % (3 if "as" in row.words else 20) == 0
    ]


def _type_of(unit: Unit) -> str:
    if unit["Type"].startswith("lit"):
        return "direct"
    return "signal" if unit["MFlag"] else "other"


def with_units(
    rows: list[Sentence], files: Iterable[Path]
) -> Iterator[tuple[Sentence, list[tuple[Unit, list[int]]]]]:
    """Pair each row with its metaphorical units and signals, and the places of their words."""
    sentences: dict[str | None, list[Unit]] = defaultdict(list)
    for file in files:
        for unit in csv.DictReader(io.StringIO(read_text(file))):
            sentences[unit["Sentence_ID"].replace("_s", " ")].append(unit)
    for row in rows:
        if row.id in sentences:
            yield row, _placed(sentences[row.id], row)


def _placed(units: list[Unit], row: Sentence) -> list[tuple[Unit, list[int]]]:
    if not any(unit["Type"] for unit in units):
        return []
    spelt = [(n, word) for n, unit in enumerate(units) for word in unit["Original_Word"].split()]
    matcher = SequenceMatcher(None, [word for _, word in spelt], row.words, autojunk=False)
    places = defaultdict(list)
    for theirs, ours, size in matcher.get_matching_blocks():
        for step in range(size):
            places[spelt[theirs + step][0]].append(ours + step)
    return [(units[number], found) for number, found in places.items() if units[number]["Type"]]

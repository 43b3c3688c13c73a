"""The record that every file format is read into."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any


@dataclass(frozen=True, slots=True)
class Target:
    """A word that the file asks about. `label` is 1 for a metaphor, and None if not given.

    `values` has whatever else the data says of it, by the name of the column that a head gives,
    such as `novelty`. A value that points at words, as `topic` does, is a range of them.
    """

    index: int
    label: int | None
    pos: str | None = None
    lemma: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def value(self, name: str) -> Any:
        return getattr(self, name) if name in ("label", "pos", "lemma") else self.values.get(name)

    def with_values(self, **values: Any) -> "Target":
        return replace(self, values={**self.values, **values})

    @property
    def ranges(self) -> dict[str, range]:
        return {name: each for name, each in self.values.items() if isinstance(each, range)}


@dataclass(frozen=True, slots=True)
class Sentence:
    """One row of a file. A word that is not among `targets` was never annotated.

    `domain` is the source domain of one of its words, which the row need not name.
    """

    words: tuple[str, ...]
    targets: tuple[Target, ...]
    id: str | None = None
    genre: str | None = None
    domain: str | None = None


def merge_targets(rows: Iterable[Sentence]) -> list[Sentence]:
    """Join the rows of each sentence, for formats that give one target a row.

    A row that repeats a target starts another copy of the sentence, so no label is lost.
    """
    merged: list[tuple[Sentence, dict[int, Target]]] = []
    copies: dict[object, list[dict[int, Target]]] = defaultdict(list)
    for row in rows:
        new = {target.index: target for target in row.targets}
        same = copies[row.id, row.words]
        room = next((targets for targets in same if targets.keys().isdisjoint(new)), None)
        if room is None:
            same.append(new)
            merged.append((row, new))
        else:
            room.update(new)
    return [
        replace(row, targets=tuple(targets[index] for index in sorted(targets)))
        for row, targets in merged
    ]


def around_targets(row: Sentence, count: int) -> Sentence:
    """Cut a row down to its targets and their topics, with `count` words on each side."""
    places = [place for t in row.targets for place in chain([t.index], *t.ranges.values())]
    if not places:
        return row
    end = min(max(places) + count + 1, len(row.words))
    return with_words(row, range(max(min(places) - count, 0), end))


def with_words(row: Sentence, kept: Sequence[int]) -> Sentence:
    """Keep the words at these places, which are in order, and renumber the targets."""

    def moved(target: Target) -> Target:
        ranges = {
            name: range(bisect_left(kept, each.start), bisect_left(kept, each.stop))
            for name, each in target.ranges.items()
        }
        return replace(target.with_values(**ranges), index=kept.index(target.index))

    targets = tuple(moved(target) for target in row.targets if target.index in kept)
    return replace(row, words=tuple(row.words[place] for place in kept), targets=targets)

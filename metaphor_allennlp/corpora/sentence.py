"""The record that every file format is read into."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Target:
    """A word that the file asks about. `label` is 1 for a metaphor, and None if not given."""

    index: int
    label: int | None
    pos: str | None = None
    lemma: str | None = None
    novelty: float | None = None
    domain: str | None = None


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
    """The stretch that holds the row's targets, with `count` words on each side of it."""
    if not row.targets:
        return row
    start, end = max(row.targets[0].index - count, 0), row.targets[-1].index + count + 1
    targets = tuple(replace(target, index=target.index - start) for target in row.targets)
    return replace(row, words=row.words[start:end], targets=targets)

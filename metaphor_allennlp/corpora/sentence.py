"""The record that every file format is read into."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Target:
    """A word that the file asks about. `label` is 1 for a metaphor, and None if not given.

    `topic` is the range of the words that it is about, which is empty if it is about none.
    """

    index: int
    label: int | None
    pos: str | None = None
    lemma: str | None = None
    novelty: float | None = None
    domain: str | None = None
    topic: range | None = None
    metaphor_type: str | None = None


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
    places = [place for t in row.targets for place in (t.index, *(t.topic or ()))]
    if not places:
        return row
    end = min(max(places) + count + 1, len(row.words))
    return with_words(row, range(max(min(places) - count, 0), end))


def with_words(row: Sentence, kept: Sequence[int]) -> Sentence:
    """Keep the words at these places, which are in order, and renumber the targets."""

    def moved(target: Target) -> Target:
        topic = target.topic and range(
            bisect_left(kept, target.topic.start), bisect_left(kept, target.topic.stop)
        )
        return replace(target, index=kept.index(target.index), topic=topic)

    targets = tuple(moved(target) for target in row.targets if target.index in kept)
    return replace(row, words=tuple(row.words[place] for place in kept), targets=targets)

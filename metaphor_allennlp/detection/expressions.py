"""Groups the words of one metaphor into an expression. Every mark is in exactly one."""

from collections.abc import Sequence
from itertools import pairwise

Span = tuple[int, int]


def expressions(marks: Sequence[bool], joined: Sequence[bool | None] = ()) -> list[Span]:
    """Find the runs of words that hold a mark, as sorted spans that do not overlap.

    `joined` is the model's flag for each word that goes with the one before it. Without such flags,
    adjacent marks go together.
    """
    if not any(marks):
        return []
    if not joined or None in joined:
        joined = [before and own for before, own in pairwise([False, *marks])]
    starts = [place for place, is_joined in enumerate(joined) if not (place and is_joined)]
    return [(start, end) for start, end in pairwise([*starts, len(marks)]) if any(marks[start:end])]

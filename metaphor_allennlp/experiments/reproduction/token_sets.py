"""Carries one system's marks from one of VUA's sets of tokens to another, over the same text."""

from collections.abc import Sequence

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.gold import Word


def carried_over(
    labels: Sequence[int], source: Sequence[Word], wanted: Sequence[Word]
) -> list[int]:
    """A word takes the mark of the one that starts where it does. With none, it is unmarked."""
    marks = dict(zip(map(_place, source), labels, strict=True))
    if missing := {word.row.id for word in wanted} - {word.row.id for word in source}:
        raise MetaphorError(f"no marks can be carried over to sentence {min(map(str, missing))}")
    return [marks.get(_place(word), 0) for word in wanted]


def _place(word: Word) -> tuple[str | None, int]:
    return word.row.id, sum(map(len, word.row.words[: word.target.index]))

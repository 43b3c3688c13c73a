"""Makes one decision for each word out of its coders' labels."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from metaphor_allennlp.core.labels.coders import AGREED, UNSURE, verdict
from metaphor_allennlp.study.labels import Label


class Decision(NamedTuple):
    """`label` is None if the coders disagree or are unsure, and the model's mark then stands.

    `share` is the mean of their labels, with "unsure" as a half, for the corrected rate.
    """

    label: int | None
    share: float
    codes: dict[str, str]
    draw: str


def decision_of(labels: Mapping[str, Label]) -> Decision:
    """The agreed label and codes win. Otherwise a label or a code counts if nobody differs."""
    agreed = labels.get(AGREED)
    voters = [agreed] if agreed else list(labels.values())
    votes = [0.5 if each.label == UNSURE else float(each.label or 0) for each in voters]
    label = verdict({coder: each.label for coder, each in labels.items()})
    names = dict.fromkeys(name for each in labels.values() for name in each.codes)
    codes = {
        name: _unanimous(each.codes[name] for each in labels.values() if name in each.codes)
        for name in names
    }
    codes |= agreed.codes if agreed else {}
    settled = {name: code for name, code in codes.items() if code is not None}
    draw = max(each.draw for each in labels.values())
    return Decision(label, sum(votes) / len(votes), settled, draw)


def _unanimous(answers: Iterable[Any]) -> Any:
    distinct = {str(answer).casefold(): answer for answer in answers}
    return next(iter(distinct.values())) if len(distinct) == 1 else None

"""Makes one decision for each word out of its coders' labels."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from metaphor_allennlp.core.corpora.mappings import SALIENT_GRADE
from metaphor_allennlp.core.labels.coders import AGREED, UNSURE, verdict
from metaphor_allennlp.study.labels import SOURCE, TARGET, Label


class Decision(NamedTuple):
    """`label` is None if the coders disagree or are unsure, and the model's mark then stands.

    `share` is the mean of their labels, with "unsure" as a half, for the corrected rate.
    """

    label: int | None
    share: float
    codes: dict[str, str]
    draw: str
    salience: float | None = None  # A language model's. What a person codes is salient.


def with_kept_codes(labels: Mapping[str, Label], own: Mapping[str, str]) -> dict[str, Label]:
    """Give the model's `own` codes to each coder who accepted the metaphor and left them.

    One who answered the sample did not see them.
    """
    return {
        coder: each
        if coder == AGREED or each.label != 1 or each.draw
        else replace(each, codes={**own, **each.codes})
        for coder, each in labels.items()
    }


def decision_of(labels: Mapping[str, Label], said: Mapping[str, Label]) -> Decision:
    """Let the agreed label and codes win, and any other count if nobody differs.

    `said` has the same labels, with their kept codes.
    """
    agreed = labels.get(AGREED)
    voters = [agreed] if agreed else list(labels.values())
    votes = [0.5 if each.label == UNSURE else float(each.label or 0) for each in voters]
    label = verdict({coder: each.label for coder, each in labels.items()})
    names = dict.fromkeys(name for each in labels.values() for name in each.codes)
    codes = {
        name: _unanimous(each.codes[name] for each in said.values() if name in each.codes)
        for name in names
    }
    codes |= agreed.codes if agreed else {}
    settled = {name: code for name, code in codes.items() if code is not None}
    draw = max(each.draw for each in labels.values())
    return Decision(label, sum(votes) / len(votes), settled, draw)


def _unanimous(answers: Iterable[Any]) -> Any:
    distinct = {str(answer).casefold(): answer for answer in answers}
    return next(iter(distinct.values())) if len(distinct) == 1 else None


def decision_of_a_model(label: Label) -> Decision:
    codes = dict(label.codes)
    salience = float(int(codes.pop("salience")) >= SALIENT_GRADE)
    return Decision(int(label.label or 0), 0.0, codes, "", salience)


def overruling(own: Decision, under: Decision | None) -> Decision:
    """Lay people's decision over a language model's."""
    if under is None:
        return own
    is_coded = not own.codes.keys().isdisjoint((SOURCE, TARGET))
    return own._replace(
        label=under.label if own.label is None else own.label,
        codes=under.codes | own.codes,
        salience=None if is_coded or not under.label else under.salience,
    )

"""How far coders agree, on their labels and on each of their codes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import Any

from metaphor_allennlp.core.labels.coders import AGREED
from metaphor_allennlp.study.labels import Label
from metaphor_allennlp.study.statistics.intervals import Row, rounded

Answers = Mapping[str, Any]  # For one word, by coder.


def answers_to(variable: str, labels: Mapping[str, Label]) -> Answers:
    """Each coder's own decision. "Unsure" is none, and the agreed label is nobody's."""
    own = {coder: label for coder, label in labels.items() if coder != AGREED}
    if variable == "label":
        return {coder: each.label for coder, each in own.items() if each.label in (0, 1)}
    return {
        coder: each.codes[variable].casefold()
        for coder, each in own.items()
        if variable in each.codes
    }


def variables_of(by_word: Mapping[int, Mapping[str, Label]]) -> list[str]:
    names = (name for own in by_word.values() for each in own.values() for name in each.codes)
    return ["label", *sorted(set(names))]


def agreement_rows(
    by_word: Mapping[int, Mapping[str, Label]], weights: Mapping[int, float]
) -> Iterator[Row]:
    """Yield for each variable a row for each pair of coders and, if there are more, for them all.

    The sample has more than its share of marked words, so its words have `weights`. Others weigh 1.
    """
    for variable in variables_of(by_word):
        answered = ((answers_to(variable, own), weights.get(w, 1)) for w, own in by_word.items())
        shared = [(answers, weight) for answers, weight in answered if len(answers) > 1]
        coders = sorted({coder for answers, _ in shared for coder in answers})
        for chosen in [coders] * (len(coders) > 2) + list(map(list, combinations(coders, 2))):
            own = (([each[c] for c in chosen if c in each], weight) for each, weight in shared)
            if rows := [(answers, weight) for answers, weight in own if len(answers) > 1]:
                yield _row(variable, chosen, *zip(*rows, strict=True))


def _row(
    variable: str, coders: list[str], answers: Sequence[Sequence[Any]], weights: Sequence[float]
) -> Row:
    return {
        "variable": variable,
        "coders": ", ".join(coders),
        "shared_words": len(answers),
        "agreement": rounded(sum(len(set(each)) == 1 for each in answers) / len(answers)),
        "kappa": cohens_kappa(answers, weights) if len(coders) == 2 else None,
        "alpha": krippendorffs_alpha(answers, weights),
    }


def _totals(values: Iterable[Any], weights: Iterable[float]) -> dict[Any, float]:
    totals: dict[Any, float] = defaultdict(float)
    for value, weight in zip(values, weights, strict=True):
        totals[value] += weight
    return totals


def cohens_kappa(pairs: Sequence[Sequence[Any]], weights: Sequence[float] = ()) -> float | None:
    """Give None if both coders always gave one and the same answer."""
    weights = weights or [1] * len(pairs)
    first, second = (_totals(side, weights) for side in zip(*pairs, strict=True))
    observed = _totals((a == b for a, b in pairs), weights)[True] / sum(weights)
    expected = sum(first[value] * second[value] for value in first) / sum(weights) ** 2
    return rounded((observed - expected) / (1 - expected)) if expected < 1 - 1e-9 else None


def krippendorffs_alpha(
    answers: Sequence[Sequence[Any]], weights: Sequence[float] = ()
) -> float | None:
    """Compute it for nominal values. Each word has the answers of two coders or more."""

    def mismatches(totals: Mapping[Any, float]) -> float:
        whole = sum(totals.values())
        return (whole**2 - sum(each**2 for each in totals.values())) / (whole - 1)

    weights = weights or [1] * len(answers)
    pairs = list(zip(answers, weights, strict=True))
    totals = _totals(chain(*answers), (weight for each, weight in pairs for _ in each))
    observed = sum(weight * mismatches(Counter(each)) for each, weight in pairs)
    return rounded(1 - observed / mismatches(totals)) if len(totals) > 1 else None

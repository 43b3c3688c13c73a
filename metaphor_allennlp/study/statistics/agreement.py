"""How far coders agree, on their labels and on each of their codes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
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


def agreement_rows(by_word: Mapping[int, Mapping[str, Label]]) -> Iterator[Row]:
    """For each variable, a row for each pair of coders and, if there are more, one for them all."""
    for variable in variables_of(by_word):
        answered = (answers_to(variable, own) for own in by_word.values())
        shared = [answers for answers in answered if len(answers) > 1]
        coders = sorted({coder for answers in shared for coder in answers})
        if len(coders) > 2:
            yield _row(variable, coders, [list(answers.values()) for answers in shared])
        for a, b in combinations(coders, 2):
            if pairs := [(each[a], each[b]) for each in shared if a in each and b in each]:
                yield _row(variable, [a, b], pairs) | {"kappa": cohens_kappa(pairs)}


def _row(variable: str, coders: list[str], answers: Sequence[Sequence[Any]]) -> Row:
    return {
        "variable": variable,
        "coders": ", ".join(coders),
        "shared_words": len(answers),
        "agreement": rounded(sum(len(set(each)) == 1 for each in answers) / len(answers)),
        "kappa": None,
        "alpha": krippendorffs_alpha(answers),
    }


def cohens_kappa(pairs: Sequence[Sequence[Any]]) -> float | None:
    """None if both coders always gave one and the same answer."""
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    observed = sum(a == b for a, b in pairs) / len(pairs)
    expected = sum(first[value] * second[value] for value in first) / len(pairs) ** 2
    return rounded((observed - expected) / (1 - expected)) if expected < 1 else None


def krippendorffs_alpha(answers: Sequence[Sequence[Any]]) -> float | None:
    """For nominal values. Each word has the answers of two coders or more."""

    def mismatches(values: Sequence[Any]) -> float:
        same = sum(count**2 for count in Counter(values).values())
        return (len(values) ** 2 - same) / (len(values) - 1)

    expected = mismatches([value for each in answers for value in each])
    return rounded(1 - sum(map(mismatches, answers)) / expected) if expected else None

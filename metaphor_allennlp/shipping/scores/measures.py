"""What the scorers of a word's values share: intervals, baselines and the rows to save."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy

from metaphor_allennlp.core.corpora.named import training_part
from metaphor_allennlp.core.evaluation import bootstrap
from metaphor_allennlp.core.evaluation.gold import Word, read_words

Scored = tuple[list[list[Any]], dict[str, Any]]  # A row for each prediction, and the scores.


def measured(key: str, measure: Callable[..., Any], groups: Sequence, *columns: Any) -> dict:
    """The interval resamples the groups: sentences, or words."""
    members = defaultdict(list)
    for place, group in enumerate(groups):
        members[group].append(place)
    places = list(map(numpy.array, members.values()))
    arrays = list(map(numpy.array, columns))
    draws = numpy.random.default_rng(0).integers(
        len(places), size=(bootstrap.RESAMPLES, len(places))
    )
    chosen = (numpy.concatenate([places[each] for each in draw]) for draw in draws)
    samples = [measure(*(array[rows] for array in arrays)) for rows in chosen]
    return {key: float(measure(*arrays)), f"{key}_interval": bootstrap.interval(samples)}


def with_baseline(scores: Callable[[Any], dict], found: Any, trivial: Any) -> dict[str, Any]:
    return scores(found) | {"baseline": scores(trivial)}


def rows_of(words: Sequence[Word], values: Sequence[Any]) -> list[list[Any]]:
    return [[word.id, value] for word, value in zip(words, values, strict=True)]


def commonest(field: str, data: str, words: Sequence[Word]) -> list[Any]:
    """Each word's commonest value in the training data, or else that of all words."""
    counts: dict[str | None, Counter] = defaultdict(Counter)
    for word in read_words(str(training_part(data))):
        for key in (word.text.lower(), None):
            counts[key][word.target.value(field)] += 1
    return [counts.get(w.text.lower(), counts[None]).most_common(1)[0][0] for w in words]

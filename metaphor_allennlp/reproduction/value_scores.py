"""Scores what a model says of a word beside its mark, each value against a trivial baseline."""

import csv
import gzip
import io
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
from allennlp.models import Archive
from scipy.stats import pearsonr, spearmanr

from metaphor_allennlp.common.storage import written_whole
from metaphor_allennlp.corpora import domains
from metaphor_allennlp.corpora.named import lexicon_path, training_part
from metaphor_allennlp.evaluation import bootstrap
from metaphor_allennlp.evaluation.gold import Word, read_words
from metaphor_allennlp.experiments.word_predictions import predict_words
from metaphor_allennlp.lexicons.norms import DIMENSIONS, read_norms
from metaphor_allennlp.lexicons.visibility import VisibilityTable
from metaphor_allennlp.reproduction.contextual_norms import rated_uses
from metaphor_allennlp.reproduction.head_outputs import HeadOutputs
from metaphor_allennlp.text.normalising import lookup_key

Scored = tuple[list[list[Any]], dict[str, Any]]  # A row for each prediction, and the scores.


def score(
    archive: Archive, outputs: HeadOutputs, name: str, data: str, path: Path
) -> dict[str, Any]:
    """The predictions are saved at `path`."""
    scorers = {"novelty": _novelty, "pos": _pos, "domain": _domain, "contextual": _contextual}
    rows, scores = scorers[name](archive, outputs, data)
    text = io.StringIO()
    header = ["id", *(DIMENSIONS if name == "contextual" else [name])]
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    with written_whole(path) as partial:
        partial.write_bytes(gzip.compress(text.getvalue().encode(), mtime=0))
    return {"data": data, "count": len(rows), **scores}


def _measured(key: str, measure: Callable[..., Any], groups: Sequence, *columns: Any) -> dict:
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


def _with_baseline(scores: Callable[[Any], dict], found: Any, trivial: Any) -> dict[str, Any]:
    return scores(found) | {"baseline": scores(trivial)}


def _novelty(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """The baseline takes a word for the more novel, the rarer it is in Brown."""
    words = read_words(data)
    found = archive.model.word_values["novelty"].columns("", outputs("novelty", words))[""]
    sentences, gold = [w.sentence_number for w in words], [w.target.novelty for w in words]

    def scores(values: list[float]) -> dict[str, Any]:
        return _measured(
            "spearman", lambda *two: spearmanr(*two).statistic, sentences, values, gold
        )

    counts = VisibilityTable.load().brown
    rarity = [-counts.get(lookup_key(word.text), 0) for word in words]
    return _rows(words, found), _with_baseline(scores, found, rarity)


def _pos(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    words = read_words(data)
    found = archive.model.word_values["pos"].columns("", outputs("pos", words))[""]

    def scores(tags: list[str]) -> dict[str, Any]:
        right = [tag == word.target.pos for tag, word in zip(tags, words, strict=True)]
        return _measured("accuracy", numpy.mean, [w.sentence_number for w in words], right)

    return _rows(words, found), _with_baseline(scores, found, _commonest("pos", data, words))


def _domain(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """A span of several words is given by its first. The model may not abstain."""
    words = [word for word in read_words(data) if word.target == word.row.targets[0]]
    numbers, families = outputs("domain", words), domains.families()
    found = [list(families)[best] for best in numbers.argmax(1)]
    gold = [str(word.target.domain) for word in words]

    def scores(names: list[str]) -> dict[str, Any]:
        pairs, rows = list(zip(names, gold, strict=True)), range(len(gold))
        by_family = [families[a] == families[b] for a, b in pairs]
        return _measured("accuracy", numpy.mean, rows, [a == b for a, b in pairs]) | _measured(
            "family_accuracy", numpy.mean, rows, by_family
        )

    shown = archive.model.word_values["domain"].columns("", numbers)[""]
    given = [name == right for name, right in zip(shown, gold, strict=True) if name]
    sure = {"given": len(given) / len(gold), "given_accuracy": sum(given) / max(len(given), 1)}
    trivial = _commonest("domain", data, words)
    return _rows(words, found), _with_baseline(scores, found, trivial) | sure


def _contextual(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """Pearson's r, as a mean over the dimensions. The baseline is the word's plain norm."""
    norms = read_norms(lexicon_path("lancaster"))
    words, ratings = rated_uses(data, norms)
    predicted = predict_words(archive, words)
    found = numpy.array([[each["contextual"][key] for key in DIMENSIONS] for each in predicted])

    def scores(values: Any) -> dict[str, Any]:
        texts = [word.text for word in words]
        return _measured("r", lambda *two: pearsonr(*two).statistic.mean(), texts, values, ratings)

    rows = [[word.id, *values] for word, values in zip(words, found.round(2).tolist(), strict=True)]
    outside = {"outside": float(((found < 0) | (found > 5)).any(1).mean())}
    return rows, _with_baseline(scores, found, [norms[word.text] for word in words]) | outside


def _rows(words: Sequence[Word], values: Sequence[Any]) -> list[list[Any]]:
    return [[word.id, value] for word, value in zip(words, values, strict=True)]


def _commonest(field: str, data: str, words: Sequence[Word]) -> list[Any]:
    """Each word's commonest value in the training data, or else that of all words."""
    counts: dict[str | None, Counter] = defaultdict(Counter)
    for word in read_words(str(training_part(data))):
        for key in (word.text.lower(), None):
            counts[key][getattr(word.target, field)] += 1
    return [counts.get(w.text.lower(), counts[None]).most_common(1)[0][0] for w in words]

"""Scores the parts of a mapping as `detect` gives them, each against a trivial baseline."""

from collections.abc import Sequence
from typing import Any

import numpy
from allennlp.models import Archive

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.evaluation.gold import Word, read_words, scored_words
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import join_words
from metaphor_allennlp.detection.engines.capabilities import capabilities_of
from metaphor_allennlp.detection.engines.head_decoding import LOGITS, Columns
from metaphor_allennlp.detection.expressions import runs_of
from metaphor_allennlp.detection.values import word_values
from metaphor_allennlp.shipping.scores.head_outputs import HeadOutputs
from metaphor_allennlp.shipping.scores.measures import (
    Scored,
    commonest,
    measured,
    rows_of,
    with_baseline,
)

_DIRECT = ("direct", "signal")


def _described(
    archive: Archive, outputs: HeadOutputs, rows: Sequence[Sentence], gold_marks: bool
) -> list[Columns]:
    """Give each row's values, `marks` and `spans`. With `gold_marks`, its metaphors are marked."""
    capabilities, language = capabilities_of(archive.config.as_dict(quiet=True)), language_named()
    threshold = next(iter(capabilities.schemes.values()))
    described = []
    for row, numbers in zip(rows, outputs.of_sentences([row.words for row in rows]), strict=True):
        columns: Columns = {}
        for name, head in archive.model.word_values.items():
            if not head.training_only:
                columns |= head.columns(name, numbers[name], [row.words])
        marks = (numbers[LOGITS][:, 0] >= numpy.log(threshold / (1 - threshold))).tolist()
        for target in row.targets if gold_marks else ():
            marks[target.index] = bool(target.label)
        segment = join_words(list(row.words), language)
        values, spans = word_values(segment, language, columns, marks, capabilities)
        described.append(values | {"marks": marks, "spans": spans["expression"]})
    return described


def _share(key: str, right: Sequence[bool]) -> dict[str, Any]:
    return measured(key, numpy.mean, range(len(right)), right)


def domain(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """A span of several words is given by its first content word. No source counts as wrong."""
    rows = [row for row in read_sentences(data) if row.targets]
    words: list[Word] = []
    found, listed = [], []
    for row, values in zip(rows, _described(archive, outputs, rows, True), strict=True):
        target = next((t for t in row.targets if values["is_content"][t.index]), row.targets[0])
        words.append(Word(f"row_{len(words) + 1}_{target.index + 1}", row, target, 0, 0))
        found.append(values["domain"][target.index])
        listed.append(values["basic_meaning"][target.index] is not None)
    families = domains.families()
    gold = [str(word.target.value("domain")) for word in words]

    def by_family(names: list[Any]) -> list[bool]:
        return [families.get(a) == families[b] for a, b in zip(names, gold, strict=True)]

    def scores(names: list[Any]) -> dict[str, Any]:
        same = [a == b for a, b in zip(names, gold, strict=True)]
        return _share("accuracy", same) | _share("family_accuracy", by_family(names))

    own = [list(families)[best] for best in outputs("domain", words).argmax(1)]
    outside = [right for right, known in zip(by_family(found), listed, strict=True) if not known]
    more = _share("head_family_accuracy", by_family(own)) | _share("outside_accuracy", outside)
    more["outside"] = len(outside) / len(words)
    return rows_of(words, found), with_baseline(
        scores, found, commonest("domain", data, words)
    ) | more


def coverage(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """Of the marked content words that are not light, the share that gets a family."""
    rows = read_sentences(data)
    by_row = _described(archive, outputs, rows, False)
    words, found, listed = [], [], []
    for word in scored_words(rows):
        values, place = by_row[word.row_number - 1], word.target.index
        family = values["domain_family"][place]
        if (
            values["marks"][place]
            and values["is_content"][place]
            and family != domains.GENERAL_FAMILY
        ):
            words.append(word)
            found.append(family)
            listed.append(values["basic_meaning"][place] is not None)
    given = [family is not None for family in found]
    return rows_of(words, found), _share("given", given) | _share("listed", listed)


def topic(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """Any word of the topic's phrase is right. The baseline is the nearest noun."""
    rows = read_sentences(data)
    by_row = _described(archive, outputs, rows, True)
    words = [word for word in scored_words(rows) if word.target.value("topic") is not None]
    found = [by_row[word.row_number - 1]["topic"][word.target.index] for word in words]

    def scores(places: list[int | None]) -> dict[str, Any]:
        topics = (word.target.value("topic") or [None] for word in words)
        right = [place in each for place, each in zip(places, topics, strict=True)]
        return measured("accuracy", numpy.mean, [word.row_number for word in words], right)

    nearest = [nearest_noun(by_row[w.row_number - 1]["pos"], w.target.index) for w in words]
    return rows_of(words, found), with_baseline(scores, found, nearest)


def nearest_noun(tags: Sequence[str], place: int) -> int | None:
    """Of two that are as near, the later one is taken."""
    nouns = [at for at, tag in enumerate(tags) if tag in ("NOUN", "PROPN") and at != place]
    return min(nouns, key=lambda at: (abs(at - place), -at), default=None)


def metaphor_type(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """F1 over direct metaphors and signals together."""
    words = read_words(data)
    rows = read_sentences(data)
    by_row = _described(archive, outputs, rows, False)
    gold = [word.target.value("metaphor_type") for word in words]
    sentences = [word.sentence_number for word in words]

    def scores(types: list[list[Any]]) -> dict[str, Any]:
        found = [types[word.row_number - 1][word.target.index] for word in words]
        return measured("f1", _f1, sentences, *type_counts(found, gold))

    found = [values["metaphor_type"] for values in by_row]
    trivial = [after_like(row.words, v["pos"]) for row, v in zip(rows, by_row, strict=True)]
    shown = [(w, found[w.row_number - 1][w.target.index]) for w in words]
    kept = [[word.id, kind] for word, kind in shown if kind in _DIRECT]
    return kept, with_baseline(scores, found, trivial) | {"count": sum(g in _DIRECT for g in gold)}


def type_counts(found: Sequence[Any], gold: Sequence[Any]) -> tuple[list[bool], list[int]]:
    """For each word: whether it is rightly typed, and how often it counts in F1's denominator."""
    pairs = list(zip(found, gold, strict=True))
    right = [a == b and a in _DIRECT for a, b in pairs]
    return right, [(a in _DIRECT) + (b in _DIRECT) for a, b in pairs]


def _f1(right: numpy.ndarray, counted: numpy.ndarray) -> float:
    return 2 * right.sum() / max(counted.sum(), 1)


def after_like(words: Sequence[str], tags: Sequence[str]) -> list[str | None]:
    """The baseline: the preposition "like" is a signal, and the next noun is a direct metaphor."""
    types: list[str | None] = [None] * len(words)
    for place in range(len(words)):
        noun = next((at for at in range(place, len(words)) if tags[at] == "NOUN"), None)
        if words[place].lower() == "like" and tags[place] == "ADP" and noun is not None:
            types[place], types[noun] = "signal", "direct"
    return types


def expression(archive: Archive, outputs: HeadOutputs, data: str) -> Scored:
    """Of the metaphors of several words, the share that is exactly one expression.

    The model's own marks are used. The baseline is a run of adjacent marks.
    """
    rows = [row for row in read_sentences(data) if len(row.targets) > 1 and row.targets[0].label]
    by_row = _described(archive, outputs, rows, False)
    gold = [(row.targets[0].index, row.targets[-1].index + 1) for row in rows]

    def scores(spans: list[Any]) -> dict[str, Any]:
        return _share("exact", [span in each for span, each in zip(gold, spans, strict=True)])

    found = [values["spans"] for values in by_row]
    listed = [[f"row_{n}", " ".join(f"{a}-{b}" for a, b in s)] for n, s in enumerate(found, 1)]
    return listed, with_baseline(scores, found, [runs_of(values["marks"]) for values in by_row])

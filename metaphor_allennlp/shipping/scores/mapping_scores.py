"""Scores the parts of a mapping as `detect` gives them, each against a trivial baseline."""

import csv
import io
import re
from collections.abc import Sequence
from operator import eq
from typing import Any

import numpy
from scipy.stats import rankdata

from metaphor_allennlp.core.corpora.named import lexicon_path, read_sentences
from metaphor_allennlp.core.evaluation.gold import Word, scored_words
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.sentence import Sentence, Target, merge_targets
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import split_sentence
from metaphor_allennlp.detection.engines.head_decoding import Columns, softmax
from metaphor_allennlp.detection.expressions import expressions
from metaphor_allennlp.shipping.scores.head_outputs import HeadOutputs
from metaphor_allennlp.shipping.scores.measures import (
    Scored,
    commonest,
    measured,
    rows_of,
    with_baseline,
)

# The target domains that fit each of the concepts in gordon/test.
_CONCEPTS = {
    "Democracy": ("politics", "government and the state", "freedom and rights"),
    "Poverty": ("money", "society and groups"),
}
# The source in a medical mapping's name, and the family that it stands for.
_MEDICAL = {
    r"WAR\b|BATTLE|OPPONENTS": "war",
    r"JOURNEY|STEPS": "journey",
    r"MACHINE|MECHANICAL": "machine",
    r"A TEXT": "story",
    r"AGRICULTURE|SEEDS": "plant",
    r"DETECTIVE": "crime",
    r"IS UP": "up-down",
}
_SUREST = 0.6


def _share(key: str, right: Any) -> dict[str, Any]:
    return measured(key, numpy.mean, range(len(right)), right)


def labelled(outputs: HeadOutputs, data: str) -> Scored:
    """Score targets, salience, sources and topics against a part of `mappings`.

    Each candidate is taken as marked. `target_as_marked` counts it wrong if the model would not
    mark it. Either of a candidate's targets is right, and no target is wrong. `pair` needs the
    target and the source's family, and `pair_auc` says how well the mapping score predicts that.
    """
    rows = read_sentences(data)
    words = [word for word in scored_words(rows) if not word.target.value("missed")]
    forced, own = outputs.described(rows, lambda _: True), outputs.described(rows)

    def found(name: str, chosen: list[Word], by_row: list[Columns] = forced) -> list[Any]:
        return [by_row[word.row_number - 1][name][word.target.index] for word in chosen]

    def having(name: str) -> list[Word]:
        return [word for word in words if word.target.value(name) is not None]

    def fit(targets: list[Any], chosen: list[Word]) -> numpy.ndarray:
        pairs = zip(targets, chosen, strict=True)
        return numpy.array([each in word.target.value("target_domain") for each, word in pairs])

    metaphors, salient = having("target_domain"), having("domain")
    right = fit(targets := found("target_domain", metaphors), metaphors)
    surest = numpy.argsort(-softmax(outputs("target_domain", metaphors)).max(1))
    scores = _share("target", right) | _share("surest", right[surest[: int(_SUREST * len(right))]])
    scores |= _share("target_as_marked", fit(found("target_domain", metaphors, own), metaphors))
    scores |= _share("salient_target", right[[word.target.label == 1 for word in metaphors]])
    chances = [each or 0.0 for each in found("salience", words)]
    gold = [word.target.value("salience") for word in words]
    scores |= measured("auc", _auc, [word.row_number for word in words], chances, gold)
    genres = numpy.array([word.row.genre for word in metaphors])
    scores["by_genre"] = {
        g: _share("target", right[genres == g]) for g in sorted(set(genres.tolist()))
    }
    if salient:
        families = [domains.families()[word.target.value("domain")] for word in salient]
        sources = numpy.array(list(map(eq, found("domain_family", salient), families)))
        both = sources & fit(found("target_domain", salient), salient)
        sureness = [each or 0.0 for each in found("mapping_score", salient)]
        scores |= _share("family", sources) | _share("pair", both)
        scores |= measured("pair_auc", _auc, [word.row_number for word in salient], sureness, both)
        scores |= _share("topic", _topics_right(found("topic", salient), salient))
    return rows_of(metaphors, targets), scores


def _auc(chances: numpy.ndarray, gold: numpy.ndarray) -> float:
    """Give the chance that a word whose `gold` is 1 scores above one whose is 0."""
    count = gold.sum()
    return (rankdata(chances)[gold == 1].mean() - (count + 1) / 2) / (len(gold) - count)


def _topics_right(places: Sequence[int | None], words: Sequence[Word]) -> list[bool]:
    topics = (word.target.value("topic") or [None] for word in words)
    return [place in each for place, each in zip(places, topics, strict=True)]


def domain(outputs: HeadOutputs, data: str) -> Scored:
    """Score the source of each row's metaphor, given by its first content word. None is wrong."""
    rows = [row for row in read_sentences(data) if row.targets]
    words: list[Word] = []
    found = []
    for row, values in zip(rows, outputs.described(rows, _is_metaphor), strict=True):
        target = next((t for t in row.targets if values["is_content"][t.index]), row.targets[0])
        words.append(Word(f"row_{len(words) + 1}_{target.index + 1}", row, target, 0, 0))
        found.append(values["domain"][target.index])
    families = domains.families()
    gold = [str(word.target.value("domain")) for word in words]

    def by_family(names: list[Any]) -> list[bool]:
        return [families.get(a) == families[b] for a, b in zip(names, gold, strict=True)]

    def scores(names: list[Any]) -> dict[str, Any]:
        same = [a == b for a, b in zip(names, gold, strict=True)]
        return _share("accuracy", same) | _share("family_accuracy", by_family(names))

    return rows_of(words, found), with_baseline(scores, found, commonest("domain", data, words))


def _is_metaphor(target: Target) -> bool:
    return bool(target.label)


def topic(outputs: HeadOutputs, data: str) -> Scored:
    """Score topics and targets on Gordon et al.'s rows. Any word of the topic's phrase is right.

    The baselines are the nearest noun, and always politics.
    """
    rows = read_sentences(data)
    by_row = outputs.described(rows, _is_metaphor)
    words = [word for word in scored_words(rows) if word.target.value("topic") is not None]
    found, targets = (
        [by_row[word.row_number - 1][name][word.target.index] for word in words]
        for name in ("topic", "target_domain")
    )

    def scores(answers: tuple[list[Any], list[Any]]) -> dict[str, Any]:
        pairs = zip(answers[1], words, strict=True)
        fit = [target in _CONCEPTS.get(word.target.value("concept"), ()) for target, word in pairs]
        return _share("accuracy", _topics_right(answers[0], words)) | _share("target", fit)

    nearest = [nearest_noun(by_row[w.row_number - 1]["pos"], w.target.index) for w in words]
    trivial = nearest, ["politics"] * len(words)
    return rows_of(words, found), with_baseline(scores, (found, targets), trivial)


def medical(outputs: HeadOutputs, data: str) -> Scored:
    """Score sentences that name a mapping and no word: some salient mark must have its family.

    `target` is the share in which a salient mark is about health or the body. The baseline always
    says war.
    """
    rows, wanted = [], []
    for row in csv.DictReader(io.StringIO(read_text(lexicon_path(data)))):
        name = row["Metaphor"].replace("_", " ")
        family = next((each for words, each in _MEDICAL.items() if re.search(words, name)), None)
        if family and row["GoldLabel"] == "yes":
            rows.append(
                Sentence(tuple(split_sentence(row["Sentence"], language_named()).forms), ())
            )
            wanted.append(family)

    def salient(values: Columns, name: str) -> set[str]:
        pairs = zip(values[name], values["salience"], strict=True)
        return {each for each, chance in pairs if each and chance >= 0.5}

    def scores(families: list[set[str]]) -> dict[str, Any]:
        return _share("family", [each in own for each, own in zip(wanted, families, strict=True)])

    by_row = outputs.described(rows)
    found = [salient(values, "domain_family") for values in by_row]
    about = [
        bool(salient(v, "target_domain") & {"health and medicine", "the body"}) for v in by_row
    ]
    listed = [[f"row_{n}", " ".join(sorted(each))] for n, each in enumerate(found, 1)]
    return listed, with_baseline(scores, found, [{"war"}] * len(rows)) | _share("target", about)


def deliberate(outputs: HeadOutputs, data: str) -> Scored:
    """Give the share of deliberate metaphors that are marked, and how well salience ranks them."""
    rows = merge_targets(read_sentences(data))
    words = [word for word in scored_words(rows) if word.target.label]
    own, forced = outputs.described(rows), outputs.described(rows, _is_metaphor)
    marks = numpy.array([own[w.row_number - 1]["marks"][w.target.index] for w in words])
    chances = [forced[w.row_number - 1]["salience"][w.target.index] or 0.0 for w in words]
    gold = numpy.array([int(word.target.value("deliberate")) for word in words])
    auc = measured("auc", _auc, [word.row_number for word in words], chances, gold)
    return rows_of(words, marks.astype(int).tolist()), _share("recall", marks[gold == 1]) | auc


def nearest_noun(tags: Sequence[str], place: int) -> int | None:
    """Find the noun that is nearest to a word. Of two that are as near, it takes the later."""
    nouns = [at for at, tag in enumerate(tags) if tag in ("NOUN", "PROPN") and at != place]
    return min(nouns, key=lambda at: (abs(at - place), -at), default=None)


def expression(outputs: HeadOutputs, data: str) -> Scored:
    """Give the share of the metaphors of several words that are exactly one expression.

    The model's own marks are used. The baseline is a run of adjacent marks.
    """
    rows = [row for row in read_sentences(data) if len(row.targets) > 1 and row.targets[0].label]
    by_row = outputs.described(rows)
    gold = [(row.targets[0].index, row.targets[-1].index + 1) for row in rows]

    def scores(spans: list[Any]) -> dict[str, Any]:
        return _share("exact", [span in each for span, each in zip(gold, spans, strict=True)])

    found = [values["spans"] for values in by_row]
    listed = [[f"row_{n}", " ".join(f"{a}-{b}" for a, b in s)] for n, s in enumerate(found, 1)]
    return listed, with_baseline(scores, found, [expressions(values["marks"]) for values in by_row])

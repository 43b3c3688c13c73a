"""Scores what a model says of a word beside its mark, each value against a trivial baseline."""

import csv
import gzip
import io
from pathlib import Path
from typing import Any

import numpy
from scipy.stats import pearsonr, spearmanr

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.evaluation.gold import read_words
from metaphor_allennlp.core.lexicons.norms import DIMENSIONS, read_norms
from metaphor_allennlp.core.lexicons.visibility import VisibilityTable
from metaphor_allennlp.core.storage import written_whole
from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.predictors.word_predictions import predict_words
from metaphor_allennlp.shipping.scores import mapping_scores, type_scores
from metaphor_allennlp.shipping.scores.contextual_norms import rated_uses
from metaphor_allennlp.shipping.scores.head_outputs import HeadOutputs
from metaphor_allennlp.shipping.scores.measures import (
    Scored,
    commonest,
    measured,
    rows_of,
    with_baseline,
)


def score(outputs: HeadOutputs, name: str, data: str, path: Path) -> dict[str, Any]:
    """Score the value `name` on the data, and save the predictions at `path`."""
    scorers = {
        "novelty": _novelty,
        "pos": _pos,
        "contextual": _contextual,
        "domain": mapping_scores.domain,
        "mappings_dev": mapping_scores.labelled,
        "mappings_test": mapping_scores.labelled,
        "medical": mapping_scores.medical,
        "deliberate": mapping_scores.deliberate,
        "topics": mapping_scores.topic,
        "metaphor_type": type_scores.metaphor_type,
        "expressions": mapping_scores.expression,
    }
    rows, scores = scorers[name](outputs, data)
    text = io.StringIO()
    header = ["id", *(DIMENSIONS if name == "contextual" else [name])]
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    with written_whole(path) as partial:
        partial.write_bytes(gzip.compress(text.getvalue().encode(), mtime=0))
    return {"data": data, "count": len(rows), **scores}


def _novelty(outputs: HeadOutputs, data: str) -> Scored:
    """The baseline takes a word for the more novel, the rarer it is in Brown."""
    words = read_words(data)
    found = outputs.archive.model.word_values["novelty"].columns("", outputs("novelty", words))[""]
    sentences, gold = [w.sentence_number for w in words], [w.target.value("novelty") for w in words]

    def scores(values: list[float]) -> dict[str, Any]:
        return measured("spearman", lambda *two: spearmanr(*two).statistic, sentences, values, gold)

    counts = VisibilityTable.load().brown
    rarity = [-counts.get(lookup_key(word.text), 0) for word in words]
    return rows_of(words, found), with_baseline(scores, found, rarity)


def _pos(outputs: HeadOutputs, data: str) -> Scored:
    words = read_words(data)
    found = outputs.archive.model.word_values["pos"].columns("", outputs("pos", words))[""]

    def scores(tags: list[str]) -> dict[str, Any]:
        right = [tag == word.target.pos for tag, word in zip(tags, words, strict=True)]
        return measured("accuracy", numpy.mean, [w.sentence_number for w in words], right)

    return rows_of(words, found), with_baseline(scores, found, commonest("pos", data, words))


def _contextual(outputs: HeadOutputs, data: str) -> Scored:
    """Pearson's r, as a mean over the dimensions. The baseline is the word's plain norm."""
    norms = read_norms(lexicon_path("lancaster"))
    words, ratings = rated_uses(data, norms)
    predicted = predict_words(outputs.archive, words)
    found = numpy.array([[each["contextual"][key] for key in DIMENSIONS] for each in predicted])

    def scores(values: Any) -> dict[str, Any]:
        texts = [word.text for word in words]
        return measured("r", lambda *two: pearsonr(*two).statistic.mean(), texts, values, ratings)

    rows = [[word.id, *values] for word, values in zip(words, found.round(2).tolist(), strict=True)]
    outside = {"outside": float(((found < 0) | (found > 5)).any(1).mean())}
    return rows, with_baseline(scores, found, [norms[word.text] for word in words]) | outside

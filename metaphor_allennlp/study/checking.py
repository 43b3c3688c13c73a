"""Reads the labels that a person has checked, and keeps those that make a random sample."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from metaphor_allennlp.common.errors import error_at, warn
from metaphor_allennlp.corpora.cells import parse_label, parse_number
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.names import Names, counted, listed
from metaphor_allennlp.study.sampling import Sample
from metaphor_allennlp.study.user_tables import read_rows

_NEEDED = ("file", "start", "end", "label")


class Checked(NamedTuple):
    """Labels by the word's number: all that the file has, and those that count for the rates."""

    labels: dict[int, int]
    sampled: dict[int, int]


def read_checked(path: Path, corpus: Corpus, sample: Sample) -> Checked:
    rows = read_rows(path, lambda names: set(_NEEDED) <= set(names), ", ".join(_NEEDED))
    find = cache(Names([text.name for text in corpus.texts]).find)
    labels: dict[int, int] = {}
    lines: dict[int, int] = {}
    draws: dict[int, str] = {}
    strangers = []
    for line, row in rows:
        if not (texts := find(str(row.get("file", "")))):
            strangers.append((line, row.get("file", "")))
            continue
        try:
            word = _word_of(row, texts, corpus)
            if row.get("label") in ("", None):
                raise ValueError("the label is missing; delete the rows that you did not check")
            if labels.setdefault(word, label := parse_label(row["label"])) != label:
                raise ValueError(f"line {lines[word]} gives this word the other label")
        except ValueError as error:
            raise error_at(path, line, str(error)) from error
        lines[word] = line
        if draw := row.get("draw", sample.draw):
            draws[word] = str(draw).lower()
    if not labels:
        raise error_at(path, strangers[0][0], f"{strangers[0][1]!r} is not a text of this study")
    if strangers:
        shown = listed([f"{name!r} (line {line})" for line, name in strangers])
        warn(f"{path}: passed over {counted(len(strangers), 'row')} of other texts: {shown}")
    sampled = _random_part(labels, draws, sample)
    _report(path, corpus, sample, labels, sampled)
    return Checked(labels, sampled)


def _word_of(row: Mapping[str, Any], texts: list[int], corpus: Corpus) -> int:
    if len(texts) > 1:
        raise ValueError(
            f"{row['file']!r} could be {listed([corpus.texts[n].name for n in texts])}"
        )
    text = corpus.texts[texts[0]]
    start, end = (_offset(str(row.get(name, "")), name) for name in ("start", "end"))
    place = min(int(text.starts.searchsorted(start)), len(text) - 1)
    is_there = (text.starts[place], text.ends[place]) == (start, end)
    if not is_there or not _may_be(str(row.get("word") or ""), text.text[start:end]):
        word = repr(row["word"]) if row.get("word") else "word"
        raise ValueError(f"{text.name} has no {word} from {start} to {end}; has it been changed?")
    return int(corpus.firsts[texts[0]]) + place


def _offset(cell: str, name: str) -> int:
    in_thousands = re.fullmatch(r"\d{1,3}([,.\s]\d{3})+", cell)
    return parse_number(re.sub(r"\D", "", cell) if in_thousands else cell, name)


def _may_be(cell: str, word: str) -> bool:
    """A spreadsheet rewrites numbers, dates and "true", and may spoil what is not ASCII."""
    plain = re.fullmatch("[a-z]+", word.lower()) and word.lower() not in ("true", "false")
    return not (cell and plain) or cell.lower() == word.lower()


def _random_part(labels: dict[int, int], draws: dict[int, str], sample: Sample) -> dict[int, int]:
    """Words that the reader chose have no draw, and would bias the rate.

    So would a sample that was drawn for other groups, beyond its part that fills the opening of a
    stratum's random order. A larger sample of this draw fills more of it.
    """
    kept = {word for word in sample.words if draws.get(word) == sample.draw}
    for stratum in sample.strata:
        kept.update(takewhile(draws.__contains__, map(int, stratum)))
    return {word: label for word, label in labels.items() if word in kept}


def _report(
    path: Path, corpus: Corpus, sample: Sample, labels: dict[int, int], sampled: dict[int, int]
) -> None:
    if others := len(labels) - len(sampled):
        warn(
            f"{path}: the corrected rates do not use {counted(others, 'label')} from outside this "
            "study's random sample, which depends on the texts, groups, marks and --seed"
        )
    if missing := sum(word not in sampled for word in sample.words):
        warn(f"{path}: lacks {missing:,} of the sample's {len(sample.words):,} words")
    if all(corpus.marked[word] == label for word, label in labels.items()):
        warn(f"{path}: every label is still the model's; is this the file that you corrected?")

"""Writes a study's tables. Those of words are labelled data, as the tables of `detect` are."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from metaphor_allennlp.common.safe_text import spreadsheet_cell, visible
from metaphor_allennlp.common.storage import written_whole
from metaphor_allennlp.detection.word_table import WordTable
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.rates import Row
from metaphor_allennlp.study.sampling import Sample

_ENCODING = "utf-8-sig"  # Without a byte-order mark, Excel does not take a table for UTF-8.
_NEAR = 60  # Characters on each side of a word of the sample.


def write_rows(path: Path, rows: Iterable[Row], header: Sequence[str] = ()) -> None:
    """`header` is needed if there may be no rows."""
    with (
        written_whole(path) as whole,
        whole.open("w", encoding=_ENCODING, errors="replace", newline="") as file,
    ):
        _write(file, iter(rows), header)


def _write(file: TextIO, rows: Iterator[Row], header: Sequence[str]) -> None:
    first = list(islice(rows, 1))
    writer = csv.writer(file)
    writer.writerow(map(_cell, first[0] if first else header))
    writer.writerows(map(_cell, row.values()) for row in chain(first, rows))


def _cell(value: Any) -> Any:
    return value if value is None or isinstance(value, int | float) else _inert(str(value))


@lru_cache(maxsize=4096)  # A sentence stands in a row for each of its words.
def _inert(text: str) -> str:
    return spreadsheet_cell(text)


def _flat(text: str) -> str:
    return visible(" ".join(text.split()))


def _places(text: WordTable, words: list[int]) -> Iterator[tuple[Row, Row]]:
    """The columns that name each word, and those that give its sentence."""
    edges = [*text.sentence_starts.tolist(), len(text.text)]
    numbers = text.sentence_starts.searchsorted(text.starts[words], "right").tolist()
    spans = zip(text.starts[words].tolist(), text.ends[words].tolist(), numbers, strict=True)
    current, sentence = 0, ""
    for start, end, number in spans:
        if number != current:
            current, sentence = number, _flat(text.text[edges[number - 1] : edges[number]])
        word = _flat(text.text[start:end])
        place = len(_flat(text.text[edges[number - 1] : end])) - len(word)
        yield (
            {"file": text.name, "start": start, "end": end, "word": word},
            {"sentence": sentence, "word_start": place},
        )


def word_rows(corpus: Corpus) -> Iterator[Row]:
    names = list(dict.fromkeys(name for text in corpus.texts for name in text.values))
    for text, group in zip(corpus.texts, corpus.group_of_text, strict=True):
        columns = {"label": text.marked.astype(int).tolist(), "score": text.scores.tolist()}
        columns |= {name: text.column(name) for name in names}
        judged = np.flatnonzero(~np.isnan(text.scores)).tolist()
        for number, (word, sentence) in zip(judged, _places(text, judged), strict=True):
            values = {name: _rounded(column[number]) for name, column in columns.items()}
            yield word | values | {"group": corpus.groups[group]} | sentence


def _rounded(value: Any) -> Any:
    return round(value, 4) + 0.0 if isinstance(value, float) else value


def sample_file(corpus: Corpus, sample: Sample, labels: Mapping[int, int]) -> bytes:
    """A word has the model's label, unless it is among `labels`."""
    file = io.StringIO()
    _write(file, (_sample_row(corpus, sample, number, labels) for number in sample.words), ())
    return file.getvalue().encode(_ENCODING, "replace")


def _sample_row(corpus: Corpus, sample: Sample, number: int, labels: Mapping[int, int]) -> Row:
    text, place = corpus.locate(number)
    word, sentence = next(_places(corpus.texts[text], [place]))
    start = sentence["word_start"]
    before, after = sentence["sentence"][:start], sentence["sentence"][start + len(word["word"]) :]
    before = before if len(before) <= _NEAR else "… " + before[-_NEAR:].partition(" ")[2]
    after = after if len(after) <= _NEAR else after[:_NEAR].rpartition(" ")[0] + " …"
    return {
        **word,
        "label": labels.get(number, int(corpus.marked[number])),
        "in_context": f"{before}[[{word['word']}]]{after}",
        **sentence,
        "group": corpus.groups[corpus.group_of_text[text]],
        "draw": sample.draw,
    }

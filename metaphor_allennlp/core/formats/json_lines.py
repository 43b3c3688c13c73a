"""JSON lines, with a prediction for each sentence: written by `detect`, and read by `study`."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.formats.writer import Writer, marked_with
from metaphor_allennlp.core.marks.assembling import SentenceMarks, document_of
from metaphor_allennlp.core.marks.columns import SPAN_LAYERS, column_listed_as, column_named
from metaphor_allennlp.core.marks.document import DocumentStream, MarkedDocument
from metaphor_allennlp.core.marks.token_table import Origin
from metaphor_allennlp.core.marks.word_classes import content_words
from metaphor_allennlp.core.storage import FORMAT_VERSIONS, check_format
from metaphor_allennlp.core.text import normalising
from metaphor_allennlp.core.text.decoding import ending_of, open_bytes, stream_text, whole_lines
from metaphor_allennlp.core.text.identifying import language_names
from metaphor_allennlp.core.text.json_records import json_object
from metaphor_allennlp.core.text.languages import DEFAULT, language_named
from metaphor_allennlp.core.text.sentences import LONGEST_WORD

Record = dict[str, Any]

MARKS = ("words", "offsets", "tags", "scores")  # The lists that every prediction has.
UNRECORDED = {"unrecorded": True}  # The selection in a file from a release that did not save it.

_WIDEST_GAP = 1_000_000  # In characters, between two words.
_USUAL_THRESHOLD = 0.5


def value_lists(document: MarkedDocument, number: int, names: Sequence[str]) -> Record:
    """One sentence's values and spans, under the keys that a prediction gives them."""
    rows = slice(*document.sentence_rows[number : number + 2].tolist())
    lists = {}
    for name in names:
        if layer := SPAN_LAYERS.get(name):
            spans = document.spans.get(name, np.empty((0, 2), int))
            first, end = spans[:, 0].searchsorted([rows.start, rows.stop])
            lists[layer.listed_as] = (spans[first:end] - rows.start).tolist()
        elif (column := column_named(name)).type == "word" and name in document.values:
            lists[column.key] = document.values[name][rows]
        else:
            lists[column.key] = document.column(name, rows)
    return lists


class JsonLinesWriter(Writer):
    """Writes a prediction for each sentence, and with `blank_lines` for an empty line too."""

    def __init__(self, output: TextIO, blank_lines: bool, names: Sequence[str]) -> None:
        self._output, self._blank_lines, self._names = output, blank_lines, names

    def write(self, document: DocumentStream) -> None:
        about = {"format_version": FORMAT_VERSIONS["predictions"], **marked_with(document)}
        about |= {"threshold": document.threshold, "selection": dict(document.selection)}
        if not document.knows_language:
            about["knows_language"] = False
        if document.metadata:
            about["metadata"] = dict(document.metadata)
        for part in document.parts:
            for number, sentence in enumerate(part.all_sentences()):
                if sentence.words or self._blank_lines:
                    lists = {key: getattr(sentence, key) for key in MARKS}
                    lists |= value_lists(part, number, self._names)
                    if document.selection:  # A score of 0 then no longer shows what is no word.
                        first, end = part.sentence_rows[number : number + 2]
                        lists["is_word"] = part.is_word[first:end].tolist()
                    self._output.write(json.dumps({"file": document.name, **lists, **about}) + "\n")


def is_saved(path: Path) -> bool:
    """Whether the file begins as `detect`'s JSON lines do, and so is no table of texts."""
    if ending_of(path) not in (".jsonl", ".ndjson", ".json"):
        return False
    try:
        _, first = next(_objects(path), (0, {}))
    except (MetaphorError, OSError):
        return False
    return {"file", *MARKS} <= first.keys()


def read_saved(path: Path) -> list[MarkedDocument]:
    """Read the documents back.

    The file holds only the words, so spaces stand for whatever lay between them, and a document
    with no words is missing. A word that scores 0 was not judged.
    """
    documents = []
    keys: set[str] = set()
    for records in _by_document(path):
        documents.append(_document(records))
        keys |= records[0].keys()
    # Earlier releases did not save these two, which the marks themselves may show.
    inferred: Record = {} if "threshold" in keys else {"threshold": _likely_threshold(documents)}
    if "selection" not in keys and any(np.isnan(d.scores[d.is_word]).any() for d in documents):
        inferred["selection"] = UNRECORDED
    return [replace(document, **inferred) for document in documents]


def _likely_threshold(documents: list[MarkedDocument]) -> float:
    if all(np.array_equal(each.is_metaphor, each.scores >= _USUAL_THRESHOLD) for each in documents):
        return _USUAL_THRESHOLD
    return min(float(each.scores[each.is_metaphor].min(initial=1)) for each in documents)


def _by_document(path: Path) -> Iterator[list[Record]]:
    group: list[Record] = []
    end = 0
    for line, record in _records(path):
        if not record["words"]:
            continue
        if group and (record["offsets"][0][0] < end or _about(record) != _about(group[0])):
            yield group
            group, end = [], 0
        for word, (start, stop) in zip(record["words"], record["offsets"], strict=True):
            if not 0 <= start - end <= _WIDEST_GAP or stop - start != len(word):
                raise error_at(path, line, f"the offsets of {word[:30]!r} do not fit it")
            end = stop
        group.append(record)
    if group:
        yield group


def _objects(path: Path) -> Iterator[tuple[int, Record]]:
    with open_bytes(path) as stream:
        for number, line in enumerate(whole_lines(stream_text(stream, path)), 1):
            if line.strip():
                yield number, json_object(line, path, number)


def _records(path: Path) -> Iterator[tuple[int, Record]]:
    accepted: dict[str, set[Any]] = defaultdict(set)
    for line, record in _objects(path):
        if missing := [key for key in ("file", *MARKS) if key not in record]:
            cause = f"has no {missing[0]!r}; expected what `allennlp detect --format jsonl` writes"
            raise error_at(path, line, cause)
        check_format(record | {"format": "predictions"}, "predictions", f"{path}, line {line}")
        if fault := next(_faults(record, accepted), None):
            raise error_at(path, line, fault)
        yield line, record


def _is_share(value: Any) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 1


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and [*map(type, value)] == [int, int]


def _names_a_model(value: Any) -> bool:
    return isinstance(value, dict) and all(type(value.get(k)) is str for k in ("name", "checksum"))


_OF_A_LINE: dict[str, Callable[[Any], bool]] = {
    "file": lambda value: isinstance(value, str),
    "metadata": lambda value: isinstance(value, dict),
    "selection": lambda value: isinstance(value, dict),
    "language": lambda value: isinstance(value, str) and value in language_names(),
    "knows_language": lambda value: isinstance(value, bool),
    "scheme": lambda value: isinstance(value, str | None),
    "model": lambda value: value is None or _names_a_model(value),
    "threshold": _is_share,
}
_OF_A_WORD: dict[str, Callable[[Any], bool]] = {
    "words": lambda value: isinstance(value, str),
    "offsets": _is_pair,
    "tags": lambda value: value in (0, 1),
    "scores": _is_share,
    "is_word": lambda value: value in (0, 1),
}


def _faults(record: Record, accepted: dict[str, set[Any]]) -> Iterator[str]:
    """Check a line. A name that a column has `accepted` once is not checked again."""
    size = len(record["words"]) if isinstance(record["words"], list) else -1
    layers = {layer.listed_as for layer in SPAN_LAYERS.values()}
    for key, value in record.items():
        if key in _OF_A_LINE:
            if not _OF_A_LINE[key](value):
                yield f"{key!r} cannot be {repr(value)[:30]}"
        elif key in layers:
            if not _are_spans(value, size):
                yield f"{key!r} must list ranges of the words, in order, as [first, last + 1]"
        elif key in _OF_A_WORD or column_listed_as(key).type != "any":
            if not isinstance(value, list) or len(value) != size:
                yield f"{key!r} must be a list, with one item for each word"
                return
            with suppress(TypeError):  # A list or an object cannot be in a set.
                value = set(value) - accepted[key]
            fits = _OF_A_WORD.get(key) or partial(column_listed_as(key).accepts, words=size)
            for each in filterfalse(fits, value):
                yield f"{key!r} cannot hold {repr(each)[:30]}"
            accepted[key].update(each for each in value if isinstance(each, str))


def _are_spans(value: Any, size: int) -> bool:
    if not (isinstance(value, list) and all(map(_is_pair, value))):
        return False
    edges = [0, *(edge for span in value for edge in span), size]
    return edges == sorted(edges) and all(first < end for first, end in value)


def _about(record: Record) -> Record:
    model = record.get("model")
    optional = ("scheme", "threshold", "selection", "knows_language")
    return {
        "name": record["file"],
        "metadata": record.get("metadata", {}),
        "language": record.get("language", DEFAULT),
        "model": model and {"name": model["name"], "checksum": model["checksum"]},
        **{key: record[key] for key in optional if key in record},
    }


def _document(records: list[Record]) -> MarkedDocument:
    starts = [0, *(record["offsets"][0][0] for record in records[1:])]
    ends = [*starts[1:], records[-1]["offsets"][-1][1]]
    return document_of(Origin(**_about(records[0])), list(map(_sentence, records, starts, ends)))


def _sentence(record: Record, start: int, end: int) -> SentenceMarks:
    words, offsets, tags, scores = (record[key] for key in MARKS)
    text = ""
    for word, (word_start, _) in zip(words, offsets, strict=True):
        text = text.ljust(word_start - start) + word
    layers = {layer.listed_as: name for name, layer in SPAN_LAYERS.items()}
    spans = {name: record[key] for key, name in layers.items() if key in record}
    values = {
        column_listed_as(key).name: value
        for key, value in record.items()
        if isinstance(value, list) and len(value) == len(words)
        if key not in _OF_A_WORD and key not in layers
    }
    if "is_content" not in values and any(values.get("pos", ())):  # From an earlier release.
        language = language_named(record.get("language", DEFAULT))
        forms = [word.replace("’", "'") for word in words]
        values["is_content"] = content_words(forms, values["pos"], language)
    judged = [score if score or tag else None for score, tag in zip(scores, tags, strict=True)]
    is_word = record.get("is_word") or [score is not None for score in judged]
    if "selection" not in record:  # From an earlier release, which may have left words unjudged.
        is_word = [
            flag or _counts_as_word(word, text[at - start - 1 : at - start])
            for flag, word, (at, _) in zip(is_word, words, offsets, strict=True)
        ]
    text = text.ljust(end - start)
    return SentenceMarks(start, text, offsets, judged, tags, is_word, values, spans)


def _counts_as_word(token: str, character_before: str) -> bool:
    """A footnote mark has no letter, and follows punctuation with no space."""
    if not normalising.is_word(token) or len(token) > LONGEST_WORD:
        return False
    follows_punctuation = character_before != "" and character_before in '.,;:!?)"”’'
    is_number = token[0].isdecimal() and not follows_punctuation
    return is_number or any(map(str.isalpha, token))

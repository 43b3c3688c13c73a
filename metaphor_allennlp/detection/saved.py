"""Reads the JSON lines that `allennlp detect` saved, as marked documents."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError, error_at
from metaphor_allennlp.common.storage import check_format
from metaphor_allennlp.detection.marks import MARKS, MarkedDocument, MarkedWord, sentence_of
from metaphor_allennlp.detection.values import value_name
from metaphor_allennlp.text.decoding import ending_of, open_bytes, stream_text, whole_lines
from metaphor_allennlp.text.identifying import language_names
from metaphor_allennlp.text.languages import DEFAULT
from metaphor_allennlp.text.table import json_object

Record = dict[str, Any]

_WIDEST_GAP = 1_000_000  # In characters, between two words.


def is_saved(path: Path) -> bool:
    """Whether the file begins as `detect`'s JSON lines do, and is no table of texts."""
    if ending_of(path) not in (".jsonl", ".ndjson", ".json"):
        return False
    try:
        _, first = next(_objects(path), (0, {}))
    except (MetaphorError, OSError):
        return False
    return {"file", *MARKS} <= first.keys()


def saved_threshold(path: Path) -> float | None:
    """None for a file of an earlier release."""
    return next((record.get("threshold") for _, record in _records(path)), None)


def read_saved(path: Path) -> Iterator[MarkedDocument]:
    """The file holds only the words, so spaces stand for whatever lay between them, and a document
    with no words is missing. A word that scores 0 was not judged."""
    group: list[Record] = []
    end = 0
    for line, record in _records(path):
        if not record["words"]:
            continue
        if group and (record["offsets"][0][0] < end or _about(record) != _about(group[0])):
            yield _document(group)
            group, end = [], 0
        for word, (start, stop) in zip(record["words"], record["offsets"], strict=True):
            if not 0 <= start - end <= _WIDEST_GAP or stop - start != len(word):
                raise error_at(path, line, f"the offsets of {word[:30]!r} do not fit it")
            end = stop
        group.append(record)
    if group:
        yield _document(group)


def _objects(path: Path) -> Iterator[tuple[int, Record]]:
    with open_bytes(path) as stream:
        for number, line in enumerate(whole_lines(stream_text(stream, path)), 1):
            if line.strip():
                yield number, json_object(line, path, number)


def _records(path: Path) -> Iterator[tuple[int, Record]]:
    for line, record in _objects(path):
        if missing := [key for key in ("file", *MARKS) if key not in record]:
            cause = f"has no {missing[0]!r}; expected what `allennlp detect --format jsonl` writes"
            raise error_at(path, line, cause)
        check_format(record | {"format": "predictions"}, "predictions", f"{path}, line {line}")
        if fault := _fault(record):
            raise error_at(path, line, fault)
        yield line, record


def _is_number(value: Any, lowest: float, highest: float) -> bool:
    return isinstance(value, int | float) and lowest <= value <= highest


def _holds(value: Any, kind: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, kind) for each in value.values())


_OF_A_LINE: dict[str, Callable[[Any], bool]] = {
    "file": lambda value: isinstance(value, str),
    "metadata": lambda value: isinstance(value, dict),
    "language": lambda value: isinstance(value, str) and value in language_names(),
    "scheme": lambda value: isinstance(value, str | None),
    "model": lambda value: value is None or _holds(value, str) and {"name", "checksum"} <= {*value},
    "threshold": lambda value: _is_number(value, 0, 1),
}
_OF_A_WORD: dict[str, Callable[[Any], bool]] = {
    "words": lambda value: isinstance(value, str),
    "offsets": lambda value: isinstance(value, list) and [*map(type, value)] == [int, int],
    "tags": lambda value: value in (0, 1),
    "scores": lambda value: _is_number(value, 0, 1),
    "novelty": lambda value: value is None or _is_number(value, -1, 1),
    **dict.fromkeys(
        ("lemmas", "pos", "domains", "domain_families"), lambda value: isinstance(value, str | None)
    ),
    **dict.fromkeys(
        ("basic", "contextual"), lambda value: value is None or _holds(value, int | float)
    ),
}


def _fault(record: Record) -> str | None:
    for key, fits in _OF_A_LINE.items():
        if key in record and not fits(record[key]):
            return f"{key!r} cannot be {repr(record[key])[:30]}"
    for key, fits in _OF_A_WORD.items():
        if key not in record:
            continue
        if not isinstance(record[key], list) or len(record[key]) != len(record["words"]):
            return f"{key!r} must be a list, with one item for each word"
        if wrong := [value for value in record[key] if not fits(value)]:
            return f"{key!r} cannot hold {repr(wrong[0])[:30]}"
    return None


def _about(record: Record) -> Record:
    model = record.get("model")
    return {
        "name": record["file"],
        "metadata": record.get("metadata", {}),
        "language": record.get("language", DEFAULT),
        "scheme": record.get("scheme"),
        "model": model and {"name": model["name"], "checksum": model["checksum"]},
    }


def _document(records: list[Record]) -> MarkedDocument:
    starts = [0, *(record["offsets"][0][0] for record in records[1:])]
    ends = [*starts[1:], records[-1]["offsets"][-1][1]]
    sentences = []
    for record, start, end in zip(records, starts, ends, strict=True):
        words, text = list(_words(record)), ""
        for word in words:
            text = text.ljust(word.start - start) + word.text
        sentences.append(sentence_of(start, text.ljust(end - start), words))
    return MarkedDocument(sentences=sentences, **_about(records[0]))


def _words(record: Record) -> Iterator[MarkedWord]:
    columns = {
        value_name(key): value
        for key, value in record.items()
        if key not in MARKS and isinstance(value, list) and len(value) == len(record["words"])
    }
    for n, (text, span, tag, score) in enumerate(zip(*(record[k] for k in MARKS), strict=True)):
        values = {name: column[n] for name, column in columns.items()}
        yield MarkedWord(text, span[0], span[1], score if score or tag else None, bool(tag), values)

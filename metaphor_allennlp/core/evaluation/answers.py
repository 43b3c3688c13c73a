"""Reads a language model's answers: tagged sentences, or sentences with a list of metaphors."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from metaphor_allennlp.core.errors import error_at
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.text.sheet import Sheet

TAG = re.compile(r"(?i)<m(?:etaphor)?>(.*?)</m(?:etaphor)?>|\[\[([^\[\]]+)\]\]")

_ANSWER_KEYS = ("answer", "response", "completion", "output", "tagged")
_SENTENCE_KEYS = ("sentence", "text", "words")
_LIST_KEY = "metaphors"
_OTHER_PREDICTIONS = {"tags", "prediction", "predicted"}
_NOTHING = ("", "none", "n/a", "-")


@dataclass(frozen=True)
class Answer:
    """A sentence with its metaphors either tagged in `text` or `listed`. It may have only an id."""

    line: int
    text: str
    listed: tuple[str, ...] | None = None
    id: str | None = None


def from_lines(file: Sheet) -> list[Answer]:
    return [Answer(number, line) for number, line in enumerate(file.lines, 1) if line.strip()]


def from_records(file: Sheet) -> list[Answer] | None:
    """Read JSON or a table of answers. Return None for any other file."""
    records = file.rows(bool if file.is_json else _is_header) or []
    if not any(_is_answer(record) for _, record in records):
        return None
    return [_answer(line, record, file.source) for line, record in records]


def _is_header(names: Iterable[str]) -> bool:
    names = set(names)
    return bool(names & {_LIST_KEY, *_ANSWER_KEYS} and names & {"id", *_SENTENCE_KEYS})


def _is_answer(record: dict[str, Any]) -> bool:
    if record.keys() & _OTHER_PREDICTIONS:
        return False
    if _LIST_KEY in record:
        return True
    if "label" in record:
        return any(TAG.search(str(record.get(key))) for key in _ANSWER_KEYS)
    texts = [record[key] for key in _SENTENCE_KEYS if isinstance(record.get(key), str)]
    is_tagged = any(map(TAG.search, texts))
    return is_tagged or any(key in record for key in _ANSWER_KEYS)


def _answer(line: int, record: dict[str, Any], source: object) -> Answer:
    is_list = _LIST_KEY in record
    keys = () if is_list else tuple(key for key in _ANSWER_KEYS if key in record)
    text = next((record[key] for key in keys or _SENTENCE_KEYS if record.get(key)), "")
    name = None if record.get("id") in (None, "") else str(record["id"])
    try:
        if isinstance(text, list):
            text = " ".join(cells.parse_words(text))
        if not isinstance(text, str):
            raise ValueError("the answer must be text")
        if is_list and not (text or name):
            raise ValueError("a list of metaphors needs its sentence, or that sentence's id")
        return Answer(line, text, _listed(record[_LIST_KEY]) if is_list else None, name)
    except ValueError as error:
        raise error_at(source, line, str(error)) from error


def _listed(value: Any) -> tuple[str, ...]:
    """Take a list of words, or a cell that holds them between commas or semicolons."""
    if value is None or isinstance(value, str) and value.strip().lower() in _NOTHING:
        return ()
    if isinstance(value, str):
        value = re.split("[,;|\n]", value)
    if not isinstance(value, list):
        raise ValueError(f"{_LIST_KEY} must be a list of words")
    words: list[Any] = [item.get("word") if isinstance(item, dict) else item for item in value]
    if not all(isinstance(word, str) for word in words):
        raise ValueError(f"{_LIST_KEY} must be a list of words")
    return tuple(word for word in words if re.search(r"\w", word))

"""Finds the records in JSON lines, or in one JSON document."""

import json
import re
from collections.abc import Iterator
from typing import Any

from metaphor_allennlp.core.errors import error_at

ENDINGS = (".json", ".jsonl", ".ndjson")

Record = dict[str, Any]


def begins_as_json(text: str) -> bool:
    return re.match(r'\s*(\{\s*["\'}]|[{[] *(\n|$)|\[\s*[]{["])', text) is not None


def json_object(line: str, source: object, number: int) -> Record:
    """One line of a JSON lines file, with its keys in lower case."""
    record = _parsed(line, source, number, "a JSON object on one line")
    if not isinstance(record, dict):
        raise error_at(source, number, 'expected a JSON object, such as {"sentence": "..."}')
    return {key.strip().lower(): value for key, value in record.items()}


def is_json_lines(text: str) -> bool:
    """Whether the first line is a whole object, as far as its braces show, and others follow."""
    first, _, rest = text.strip().partition("\n")
    return first.startswith("{") and first.rstrip().endswith("}") and bool(rest)


def json_lines(text: str, source: object) -> list[tuple[int, Record]]:
    lines = enumerate(text.split("\n"), 1)
    return [(number, json_object(line, source, number)) for number, line in lines if line.strip()]


def json_items(text: str, source: object) -> Iterator[list[Record]]:
    """Each list of records that a JSON document could be taken for, the outermost first."""
    waiting = [_parsed(text, source, 1, "valid JSON")]
    if isinstance(waiting[0], list) and all(isinstance(each, str) for each in waiting[0]):
        yield [{"text": each} for each in waiting[0]]
    for value in waiting:
        if not isinstance(value, list | dict):
            continue
        members = list(value.values()) if isinstance(value, dict) else value
        all_records = bool(members) and all(isinstance(each, dict) for each in members)
        if isinstance(value, list):
            yield from [members] if all_records else []
        elif all_records and all(key.isdigit() for each in members for key in each):
            # pandas saves a table by column: {"text": {"0": "...", "1": "..."}}.
            yield [{name: cells.get(row) for name, cells in value.items()} for row in members[0]]
        else:
            yield [value]
            if all_records:
                yield [{"key": key} | each for key, each in value.items()]
            waiting += members


def flattened(record: Record, depth: int = 5) -> Record:
    """Give the values of inner objects names such as `user.name`."""
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth:
            flat |= {f"{key}.{inner}": each for inner, each in flattened(value, depth - 1).items()}
        else:
            flat[key] = value
    return flat


def _parsed(text: str, source: object, first_line: int, expected: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise error_at(source, line, f"expected {expected} ({error.msg})") from error
    except (ValueError, RecursionError) as error:
        cause = f"expected {expected} (too deeply nested or too long)"
        raise error_at(source, first_line, cause) from error

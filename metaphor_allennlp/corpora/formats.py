"""Recognises a file's format from its content, and reads it into sentences."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from metaphor_allennlp.corpora import conll, rows, shared_task
from metaphor_allennlp.corpora.sentence import Sentence
from metaphor_allennlp.corpora.table import Row, read_table
from metaphor_allennlp.corpora.text import json_object, read_text
from metaphor_allennlp.errors import MetaphorError, error_at
from metaphor_allennlp.storage import written_whole


def read_file(path: Path) -> list[Sentence]:
    """One Sentence for each row of the file, in order."""
    text = read_text(path)
    if (records := json_rows(text, path)) is not None:
        return rows.parse_rows(records, path)
    number, first = next(_filled_lines(text), (0, ""))
    if not first:
        raise MetaphorError(f"{path}: the file is empty")
    if shared_task.is_token_list(first):
        return shared_task.parse_token_list(text, path)
    table = read_table(text, path, rows.is_header)
    if table == []:
        raise MetaphorError(f"{path}: there are no rows below the header")
    if table and shared_task.is_corpus(list(table[0][1])):
        return shared_task.parse_corpus(table, path)
    if table:
        return rows.parse_rows(table, path)
    if layout := conll.find_layout(text):
        return conll.parse(text, layout, path)
    cause = (
        "the format is not recognised; expected a header with the columns sentence, target and "
        "label, JSON lines with those keys, or a word and its label on each line"
    )
    raise error_at(path, number, cause)


def json_rows(text: str, path: Path) -> list[Row] | None:
    """The object on each line, or None if the text does not begin as JSON does."""
    _, first = next(_filled_lines(text), (0, ""))
    if not re.match(r'\s*(\{\s*["\'}]|[{[]\s*$|\[\s*[{["])', first):
        return None
    return [(number, json_object(line, path, number)) for number, line in _filled_lines(text)]


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def write_json_lines(sentences: Iterable[Sentence], path: Path) -> None:
    """Write the words, labels and POS tags in a form that `read_file` reads."""
    with written_whole(path) as partial, partial.open("w", encoding="utf-8") as file:
        for sentence in sentences:
            targets = {target.index: target for target in sentence.targets}
            aligned = [targets.get(index) for index in range(len(sentence.words))]
            record = {
                "index": sentence.id,
                "words": sentence.words,
                "labels": [target and target.label for target in aligned],
                "pos": [target and target.pos for target in aligned],
            }
            file.write(json.dumps(record) + "\n")

"""Recognises a file's format from its content, and reads it into sentences."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError, error_at
from metaphor_allennlp.common.storage import written_whole
from metaphor_allennlp.corpora import conll, exchange, komet, lcc, rows, shared_task
from metaphor_allennlp.corpora.sentence import Sentence
from metaphor_allennlp.text.readers.workbooks import read_text_or_sheet
from metaphor_allennlp.text.table import Row, filled_lines, json_object, read_table


def read_file(path: Path, predicted: bool = False) -> list[Sentence]:
    """One Sentence for each row of the file, in order.

    With `predicted`, a file that has both labels and predictions gives the predictions.
    """
    text = read_text_or_sheet(path)
    if (exported := exchange.parse(text, path)) is not None:
        return exported
    return parse_text(text, path, predicted)


def parse_text(text: str, path: Path, predicted: bool) -> list[Sentence]:
    """For a file that is no annotation tool's export."""
    if (keyed := komet.parse(text, path)) is not None:
        return keyed
    if (records := json_rows(text, path)) is not None:
        return rows.parse_rows(records, path, predicted)
    number, first = next(filled_lines(text), (0, ""))
    if not first:
        raise MetaphorError(f"{path}: the file is empty")
    if shared_task.is_token_list(first):
        return shared_task.parse_token_list(text, path)
    table = read_table(text, path, lambda names: rows.is_header(names) or lcc.is_header(names))
    if table == []:
        raise MetaphorError(f"{path}: there are no rows below the header")
    if table and shared_task.is_corpus(list(table[0][1])):
        return shared_task.parse_corpus(table, path)
    if table and lcc.is_header(list(table[0][1])):
        return lcc.parse(table, path)
    a_word_a_line = not table or all(_has_no_sentence(row) for _, row in table)
    if a_word_a_line and (layout := conll.find_layout(text, path, predicted)):
        return conll.parse(text, layout, path)
    if table:
        return rows.parse_rows(table, path, predicted)
    cause = (
        "the format is not recognised; expected a header with the columns sentence, target and "
        "label, JSON lines with those keys, or a word and its label on each line"
    )
    raise error_at(path, number, cause)


def _has_no_sentence(row: dict[str, Any]) -> bool:
    """A column named `tokens` may hold one word, and one named `sentence` an id."""
    single = not re.search(r"\s|^\[.", rows.cell(row, "sentence") or "")
    return single and rows.cell(row, "index") is None and "start" not in row


def json_rows(text: str, path: Path) -> list[Row] | None:
    """The object on each line, or None if the text does not begin as JSON does."""
    _, first = next(filled_lines(text), (0, ""))
    if not re.match(r'\s*(\{\s*["\'}]|[{[]\s*$|\[\s*[{["])', first):
        return None
    return [(number, json_object(line, path, number)) for number, line in filled_lines(text)]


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

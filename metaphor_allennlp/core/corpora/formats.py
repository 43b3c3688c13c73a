"""Recognises a file's format from its content, and reads it into sentences."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.corpora import conll, exchange, komet, lcc, rows, shared_task
from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.storage import written_whole
from metaphor_allennlp.core.text.sheet import Sheet, open_sheet


def read_file(path: Path, predicted: bool = False) -> list[Sentence]:
    """One Sentence for each row of the file, in order.

    With `predicted`, a file that has both labels and predictions gives the predictions.
    """
    file = open_sheet(path, is_header=rows.is_header)
    if (exported := exchange.parse(file.text, path)) is not None:
        return exported
    return parse_table(file, path, predicted)


def parse_table(file: Sheet, path: Path, predicted: bool) -> list[Sentence]:
    """As `read_file`, for an open file that is no annotation tool's export."""
    if (keyed := komet.parse(file.text, path)) is not None:
        return keyed
    if file.is_json:
        records = file.rows(rows.is_header) or file.rows(bool) or []
        return rows.parse_rows(records, path, predicted)
    number, first = next(
        ((n, line) for n, line in enumerate(file.lines, 1) if line.strip()), (0, "")
    )
    if not first:
        raise MetaphorError(f"{path}: the file is empty")
    if shared_task.is_token_list(first):
        return shared_task.parse_token_list("\n".join(file.lines), path)
    table = file.rows(lambda names: rows.is_header(names) or lcc.is_header(names))
    if table == []:
        raise MetaphorError(f"{path}: there are no rows below the header")
    if table and shared_task.is_corpus(list(table[0][1])):
        return shared_task.parse_corpus(table, path)
    if table and lcc.is_header(list(table[0][1])):
        return lcc.parse(table, path)
    a_word_a_line = not table or all(_has_no_sentence(row) for _, row in table)
    if a_word_a_line and (layout := conll.find_layout(file, predicted)):
        return conll.parse(file, layout)
    if table:
        return rows.parse_rows(table, path, predicted)
    cause = (
        "the format is not recognised; expected a header with the columns sentence, target and "
        "label, JSON lines with those keys, or a word and its label on each line"
    )
    raise error_at(path, number, cause)


def _has_no_sentence(row: dict[str, Any]) -> bool:
    """Whether the row is one word, although its column is named `tokens` or `sentence`."""
    single = not re.search(r"\s|^\[.", rows.cell(row, "sentence") or "")
    return single and rows.cell(row, "index") is None and "start" not in row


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

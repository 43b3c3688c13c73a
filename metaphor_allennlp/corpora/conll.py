"""One word a line with its label, and a blank line between sentences."""

import csv
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, islice

from metaphor_allennlp.corpora import cells
from metaphor_allennlp.corpora.sentence import Sentence, Target
from metaphor_allennlp.errors import error_at

_WORD_NAMES = {"word", "token", "form"}
_SAMPLE = 200  # The lines from which the layout is worked out.


@dataclass(frozen=True)
class Layout:
    delimiter: str
    word: int
    label: int
    title_lines: int


def _columns(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t" and "\t" not in line:  # Spaces serve as well as a tab.
        return line.split()
    try:
        row = next(csv.reader([line], delimiter=delimiter, strict=True), [])
    except csv.Error:  # The word is a quotation mark, and the file does not quote.
        row = line.split(delimiter)
    return [cell.strip() for cell in row]


def find_layout(text: str) -> Layout | None:
    """Where the words and the labels are, or None if the text is in some other format."""
    lines = text.split("\n")
    for delimiter in "\t,;":
        numbered = ((n, _columns(line, delimiter)) for n, line in enumerate(lines, 1))
        rows = list(islice(((n, row) for n, row in numbered if any(row)), _SAMPLE))
        votes = Counter(i for _, row in rows for i, cell in enumerate(row) if cells.is_label(cell))
        labels = [column for column, count in votes.items() if 2 * count >= len(rows) - 1]
        if not labels:
            continue
        label = max(labels, key=lambda column: (votes[column], column))
        body = [(n, row) for n, row in rows if any(map(cells.is_label, row[label : label + 1]))]
        above = [(n, row) for n, row in rows if n < body[0][0]]
        for number, row in above:
            named = [i for i, name in enumerate(row) if name.lower() in _WORD_NAMES]
            if named and len(row) > label:
                return Layout(delimiter, named[0], label, number)
        if any("".join(row[label : label + 1]).lower() == "label" for _, row in above):
            return None  # A table that lacks its sentences.
        word = _word_column([row for _, row in body], label)
        if word is not None:
            titles = [n for n, _ in above if _is_title(lines[n - 1], delimiter)]
            return Layout(
                delimiter, word, label, titles[-1] if len(titles) == len(above) > 0 else 0
            )
    return None


def _word_column(rows: list[list[str]], label: int) -> int | None:
    """The first column that holds single words, and not just numbers."""
    for column, values in enumerate(zip(*rows, strict=False)):
        if column != label and not all(map(cells.is_index, values)):
            return column if 2 * sum(" " in value for value in values) < len(values) else None
    return None


def _is_title(line: str, delimiter: str) -> bool:
    title = line.strip(delimiter + " ")
    return title.startswith("#") or (" " in title and delimiter not in title)


def parse(text: str, layout: Layout, source: object) -> list[Sentence]:
    lines = islice(enumerate(text.split("\n"), 1), layout.title_lines, None)
    rows = ((number, _columns(line, layout.delimiter)) for number, line in lines)
    sentences = []
    for filled, group in groupby(rows, key=lambda numbered: any(numbered[1])):
        if not filled:
            continue
        words: list[str] = []
        targets = []
        for number, row in group:
            word, label = ("".join(row[i : i + 1]) for i in (layout.word, layout.label))
            try:
                if not word:
                    raise ValueError("the word is missing")
                targets.append(Target(len(words), cells.parse_label(label)))
                words.append(word)
                cells.check_length(len(words))
            except ValueError as error:
                raise error_at(source, number, str(error)) from error
        sentences.append(Sentence(tuple(words), tuple(targets)))
    return sentences

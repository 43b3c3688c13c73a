"""One word a line with its label, and a blank line or a new id between sentences."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from metaphor_allennlp.core.corpora.rows import PREDICTION_NAMES
from metaphor_allennlp.core.errors import error_at, warn
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.cells import LABEL_NAMES
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.sheet import Sheet, column_name

_WORD_NAMES = ("word", "token", "form", "words", "tokens", "text")
_LABEL_NAMES = (*LABEL_NAMES, "labels", "gold")
_POS_NAMES = ("pos", "upos")
_ID_NAME = re.compile(
    r"(sent|sentence|sen|doc|document|file)(_?(id|idx|ix|no|number|#))?|te?xt_idx?"
)
_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_NEW_DOCUMENT = "-DOCSTART-"
_SAMPLE = 200  # The lines from which the layout is worked out.

Numbered = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Layout:
    """Which column holds what. A change in any of the columns `ids` begins a sentence."""

    delimiter: str
    word: int
    label: int
    width: int
    skipped_lines: int
    ids: Sequence[int] = ()
    pos: int | None = None
    names_sentences: bool = False  # By a column, so that an empty row means nothing.


def _columns(file: Sheet, number: int, delimiter: str) -> list[str]:
    """The cells on a line. Each line is split alone, since a word may be a quotation mark."""
    if file.cells is not None:
        return file.cells[number - 1][1]
    line = file.lines[number - 1]
    if delimiter == "\t" and "\t" not in line:  # Spaces serve as well as a tab.
        return line.split()
    try:
        row = next(csv.reader([line], delimiter=delimiter, strict=True, skipinitialspace=True), [])
    except csv.Error:  # The word is a quotation mark, and the file does not quote.
        row = line.split(delimiter)
    return [cell.strip() for cell in row]


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def find_layout(file: Sheet, predicted: bool = False) -> Layout | None:
    """Where the words and the labels are, or None if the text is in some other format.

    A header's names decide. With `predicted`, a column of predictions comes before one of labels.
    """
    lines, source = file.lines, file.source
    names = (*PREDICTION_NAMES, *_LABEL_NAMES) if predicted else (*_LABEL_NAMES, *PREDICTION_NAMES)
    first = [line for line in lines[:_SAMPLE] if line.strip()]
    # Spaces may stand for tabs, but not those that are typed after a comma or a semicolon.
    padded = 2 * sum(bool(re.search(r"^[^\t]*\S[,;] ", line)) for line in first) > len(first)
    for delimiter in ",;\t" if padded and file.cells is None else "\t,;":
        numbered = ((n, _columns(file, n, delimiter)) for n in range(1, len(lines) + 1))
        filled = ((n, row) for n, row in numbered if any(row) and _NEW_DOCUMENT not in row)
        rows = list(islice((r for r in filled if not lines[r[0] - 1].startswith("# ")), _SAMPLE))
        if layout := _by_header(rows, delimiter, names, source):
            return layout
        if layout := _by_cells(rows, lines, delimiter, source):
            return layout
    return None


def _by_header(
    rows: Numbered, delimiter: str, label_names: Sequence[str], source: object
) -> Layout | None:
    for place, (number, row) in enumerate(rows):
        names = list(map(column_name, row))
        word, label, pos = (
            next((names.index(name) for name in choices if name in names), None)
            for choices in (_WORD_NAMES, label_names, _POS_NAMES)
        )
        if word is not None and label is None and not any(map(cells.is_label, row)):
            label = _label_column(rows[place + 1 :], source)
        if word is not None and label is not None and label < len(row):
            for name in (names[word], names[label]):
                if name and names.count(name) > 1:
                    raise error_at(source, number, f"two columns are named {name!r}")
            if _holds_sentences([_cell(row, word) for _, row in rows[place + 1 :]]):
                return None
            ids = [column for column, name in enumerate(names) if _ID_NAME.fullmatch(name)]
            by_id = any(names[column].startswith("sen") for column in ids)
            return Layout(delimiter, word, label, len(row), number, ids, pos, by_id)
        if len(row) == len(rows[-1][1]) and any(map(cells.is_label, row)):
            break  # The data has begun, and a later "word" is just a word.
    return None


def _by_cells(rows: Numbered, lines: list[str], delimiter: str, source: object) -> Layout | None:
    if rows and "label" in map(column_name, rows[0][1][1:]):
        return None  # A table that lacks its sentences.
    if (label := _label_column(rows, source)) is None:
        return None
    body = [(n, row) for n, row in rows if cells.is_label(_cell(row, label))]
    above = [(n, row) for n, row in rows if n < body[0][0]]
    if any(column_name(_cell(row, label)) == "label" for _, row in above):
        return None
    columns = list(zip(*(row for _, row in body), strict=False))
    word = next((n for n, each in enumerate(columns) if n != label and _could_be_words(each)), None)
    if word is None or _holds_sentences(columns[word]):
        return None
    titles = [n for n, _ in above if _is_title(lines[n - 1], delimiter)]
    skipped = titles[-1] if len(titles) == len(above) > 0 else 0
    ids = [n for n in range(word) if n != label and _runs_of_ids(columns[n])]
    return Layout(delimiter, word, label, len(columns), skipped, ids)


def _label_column(rows: Numbered, source: object) -> int | None:
    votes = Counter(n for _, row in rows for n, cell in enumerate(row) if cells.is_label(cell))
    needed = max((len(rows) - 1) / 2, 0.8 * max(votes.values(), default=0))
    found = sorted(column for column, count in votes.items() if count >= needed)
    readings = {tuple(cells.label_or_none(_cell(row, n)) for _, row in rows) for n in found}
    if len(readings) > 1:
        cause = f"columns {found[0] + 1} and {found[1] + 1} could both be the labels"
        raise error_at(source, rows[0][0], f"{cause}; add a header that names `word` and `label`")
    return found[-1] if found else None


def _could_be_words(values: Sequence[str]) -> bool:
    numbered = all(any(map(str.isdigit, value)) for value in values)
    repeated = len(values) > 2 and _runs_of_ids(values) and 2 * len(set(values)) <= len(values)
    return not (numbered or repeated or set(values) <= set(_TAGS.split()))


def _runs_of_ids(values: Sequence[str]) -> bool:
    """Whether values repeat, and none comes back once another has taken its place."""
    changes = sum(first != second for first, second in pairwise(values))
    return len(set(values)) == changes + 1 < len(values)


def _holds_sentences(values: Sequence[str]) -> bool:
    return 2 * sum(" " in value for value in values) >= len(values)


def _is_title(line: str, delimiter: str) -> bool:
    title = line.strip(delimiter + " ")
    return title.startswith("#") or (" " in title and delimiter not in title)


def _is_comment(line: str, row: list[str], layout: Layout, spaced: bool) -> bool:
    """Whether a line is a comment, and not the row of the word `#` or of a hashtag."""
    if not line.lstrip('"').startswith("#"):
        return False
    if layout.delimiter in line or not spaced:
        return layout.delimiter not in line or (" " in row[0] and not any(row[1:]))
    labelled = len(row) == layout.width and cells.is_label(row[layout.label])
    return not labelled or "=" in row


def _rows(file: Sheet, layout: Layout) -> Iterator[tuple[int, int, list[str]]]:
    """Each word's row, with the number of its sentence and of its line."""
    lines = file.lines
    header = _columns(file, layout.skipped_lines, layout.delimiter)
    tabs = sum(line.count("\t") for line in lines)
    spaced = layout.delimiter == "\t" and 2 * tabs < sum(map(bool, lines))
    sentence, ids = 0, dict.fromkeys(layout.ids, "")
    for number, line in islice(enumerate(lines, 1), layout.skipped_lines, None):
        row = _columns(file, number, layout.delimiter)
        if not any(row):
            sentence += not layout.names_sentences
        elif _NEW_DOCUMENT in row or (layout.skipped_lines and row == header):
            sentence += 1
        elif not _is_comment(line, row, layout, spaced):
            given = {column: _cell(row, column) or last for column, last in ids.items()}
            sentence, ids = sentence + (given != ids), given
            yield sentence, number, row


def parse(file: Sheet, layout: Layout) -> list[Sentence]:
    """Read the sentences.

    A line with a label and no word is an error. Published corpora have a few such literal lines,
    so one in a thousand is passed over with a warning.
    """
    sentences, source = [], file.source
    spare = len(file.lines) // 1000
    for _, group in groupby(_rows(file, layout), key=lambda each: each[0]):
        words: list[str] = []
        targets = []
        for _, number, row in group:
            try:
                if not _cell(row, layout.word):
                    spare -= 1
                    if spare < 0 or cells.label_or_none(_cell(row, layout.label)) != 0:
                        raise ValueError("the word is missing")
                    warn(f"{source}, line {number}: has no word, and is passed over")
                    continue
                label = cells.parse_label(_cell(row, layout.label))
                pos = None if layout.pos is None else _cell(row, layout.pos).strip("_") or None
                targets.append(Target(len(words), label, pos))
                words.append(row[layout.word])
                cells.check_length(len(words))
            except ValueError as error:
                raise error_at(source, number, str(error)) from error
        sentences.append(Sentence(tuple(words), tuple(targets)))
    return sentences

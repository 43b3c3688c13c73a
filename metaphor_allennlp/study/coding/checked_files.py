"""Reads the tables in which people checked words: a sample, the page's labels, or their own."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from metaphor_allennlp.core.errors import error_at, warn
from metaphor_allennlp.core.labels.cells import is_index, parse_number
from metaphor_allennlp.core.labels.coders import another_label, answer_of, coder_key
from metaphor_allennlp.core.labels.domains import GENERAL_FAMILY
from metaphor_allennlp.core.marks.columns import COLUMNS
from metaphor_allennlp.study import upgrading
from metaphor_allennlp.study.coding.codebook import CODE_NAMES, RESERVED, code_of
from metaphor_allennlp.study.coding.matching import NoSuchWordError, WordFinder
from metaphor_allennlp.study.coding.recoding import COLUMN_OF_CODE
from metaphor_allennlp.study.labels import CODES, EXPRESSION, TOPIC, Label
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.study.user_tables import read_rows

_NEEDED = ("file", "start", "end", "label")
_NO_DRAW = "unnamed"  # A table with no such column may still hold the sample.
_FEWEST_ROWS = 10  # With fewer, a column whose cells all differ may still be a category.
_NOT_CODES = {*RESERVED, *COLUMNS, "", "notes", "comment", "comments"} - {*CODE_NAMES, TOPIC}


def read_checked(paths: Sequence[Path], finder: WordFinder) -> list[Label]:
    """The labels in these files. A row that names no coder belongs to its file's name."""
    paths = list({path.resolve(): path for path in paths}.values())
    stems = Counter(path.stem for path in paths)
    labels = []
    for path in paths:
        coder = path.stem if stems[path.stem] == 1 else str(path)
        labels += _CheckedFile(path, coder, finder).labels()
    return labels


class _CheckedFile:
    def __init__(self, path: Path, coder: str, finder: WordFinder) -> None:
        self._path, self._coder, self._finder = path, coder, finder
        self._rows = read_rows(path, lambda names: set(_NEEDED) <= set(names), ", ".join(_NEEDED))
        self._columns = columns = {name for _, row in self._rows for name in row}
        self._is_by_expression = "marked_words" in columns
        # Such a table came with the model's labels, and nothing shows which of them were read.
        self._is_prefilled = "score" in columns and not self._is_by_expression
        self._has_models_codes = self._is_prefilled or self._is_by_expression
        own = {name for _, row in self._rows for name in _codes(row)} - set(CODES)
        cells = {name: [_cell(row, name) for _, row in self._rows] for name in sorted(own)}
        self._counters = {name for name, column in cells.items() if _only_counts_rows(column)}
        # A category checks a row by itself only among marks, and if it tells some rows from others.
        varied = {name for name, column in cells.items() if len(set(column)) > 1}
        self._checking = {*CODES, *(varied if self._has_models_codes else ())}

    def labels(self) -> list[Label]:
        finder, files = self._finder, {_cell(row, "file") for _, row in self._rows}
        is_named = any(finder.texts_named(file) or finder.parts_named(file) for file in files)
        if not (is_named or any(finder.texts_with(_cell(r, "sentence")) for _, r in self._rows)):
            line, row = self._rows[0]
            raise error_at(self._path, line, f"{row.get('file')!r} is not a text of this study")
        if self._counters:
            names = listed(sorted(self._counters))
            warn(f"{self._path}: the column {names} differs in every row, so it is no category")
        found: list[Label] = []
        blanks: list[Label] = []
        earlier: dict[tuple[str, int, str], tuple[int, Label]] = {}
        agrees_with_model = True
        for line, row in self._rows:
            try:
                for word, label in self._labels_in(row):
                    answer = _cell(row, "label")
                    if label.label is None and (not answer or answer_of(answer) is not None):
                        blanks.append(label)
                        continue
                    found.append(label)
                    if word is not None:
                        agrees_with_model &= label.label == self._finder.corpus.marked[word]
                        first_line, first = earlier.setdefault(
                            (coder_key(label.coder), word, label.time), (line, label)
                        )
                        if first.label != label.label:
                            raise ValueError(another_label(first_line))
            except ValueError as error:
                raise error_at(self._path, line, str(error)) from error
        if upgrading.is_untouched_sample(self._path, self._columns, found, agrees_with_model):
            warn(f"{self._path}: every label is still the model's, so it corrects nothing")
            return []
        if self._is_prefilled:
            warn(
                f"{self._path}: came with the model's labels, so only the "
                f"{counted(len(found), 'row')} that you changed count, with any that you "
                "sign in a column `coder`"
            )
        elif not found:
            warn(f"{self._path}: no label has been filled in, so it corrects nothing")
        answered = {_place_of(label) for label in found}
        return [*found, *(label for label in blanks if _place_of(label) not in answered)]

    def _labels_in(self, row: Mapping[str, Any]) -> Iterator[tuple[int | None, Label]]:
        """Yield the row's labels, each with its word if that can be found.

        A row that is left as it came has a label of None, which withdraws any that it once had.
        """
        answer = _cell(row, "label")
        codes = {name: code for name, code in _codes(row).items() if name not in self._counters}
        note = " ".join(
            filter(None, (_cell(row, k) for k in ("note", "notes", "comment", "comments")))
        )
        if not (answer or _cell(row, "file")):
            return
        texts = self._finder.texts_named(file := _cell(row, "file"))
        if len(texts) > 1 and not self._finder.parts_named(file):
            names = [self._finder.corpus.texts.names[text] for text in texts]
            raise ValueError(f"{row['file']!r} could be {listed(names)}")
        coder = _cell(row, "coder") or self._coder
        label = Label(
            file=file,
            sentence=str(row.get("sentence") or ""),
            word=_cell(row, "word"),
            coder=coder,
            label=answer_of(answer) if answer else 1,  # To code a word is to call it a metaphor.
            from_file=self._path.name,
            codes=codes,
            note=note,
            time=_cell(row, "time"),
            draw=_cell(row, "draw").lower() if "draw" in self._columns else self._unnamed_draw,
            **{name: _number(row, name) for name in ("word_start", "occurrence", "start")},
        )
        try:
            word = self._finder.find(label)
        except NoSuchWordError:
            is_coded = not (self._has_models_codes or self._checking.isdisjoint(codes))
            if not self._is_prefilled and (answer or is_coded):
                yield None, label
            return
        if self._has_models_codes:
            label = replace(label, codes=self._changed(codes, word))
        if (topic := label.codes.get(TOPIC)) and topic.casefold() not in label.sentence.casefold():
            raise ValueError(f"the topic {topic!r} is not a word of its sentence")
        is_checked = bool(answer)
        if self._is_prefilled:
            is_checked = (
                bool(_cell(row, "coder")) or label.label != self._finder.corpus.marked[word]
            )
        if not is_checked and self._checking.isdisjoint(label.codes):
            if _cell(row, "checked") not in ("", "0"):  # The table was written after that label.
                return
            label = replace(label, label=None, codes={})
        extent = {name: code for name, code in label.codes.items() if name == EXPRESSION}
        words = self._expression_of(word) if self._is_by_expression else [word]
        if (size := _number(row, "marked_words") or len(words)) < len(words):  # It has more rows.
            has_a_row = self._finder.corpus.in_a_mapping
            words = [each for each in words if each == word or (size > 1 and not has_a_row[each])]
        for each in words:
            own = label.codes if each == word or self._takes_codes(each) else extent
            yield each, replace(label, codes=own, **self._finder.place(each))

    def _takes_codes(self, word: int) -> bool:
        """Whether this word of an expression gets the codes of the expression's row.

        Function words and light words do not, or coding "sank into" would count it twice.
        """
        corpus = self._finder.corpus
        families, family_of = corpus.coded(COLUMN_OF_CODE["source"])
        return bool(corpus.is_content[word]) and families[family_of[word]] != GENERAL_FAMILY

    @property
    def _unnamed_draw(self) -> str:
        return "" if self._has_models_codes else _NO_DRAW

    def _changed(self, codes: Mapping[str, str], word: int) -> dict[str, str]:
        """The codes that differ from those which the table came with."""
        text, row = self._finder.corpus.locate(word)
        document, rows = self._finder.corpus.texts[text], np.array([row])
        own = {name: document.column(COLUMN_OF_CODE.get(name, name), rows)[0] for name in codes}
        if EXPRESSION in own:
            own[EXPRESSION] = own[EXPRESSION] or document.words(rows)[0]
        return {
            k: code
            for k, code in codes.items()
            if code.casefold() != code_of(own[k] or "").casefold()
        }

    def _expression_of(self, word: int) -> list[int]:
        """The word, and the other marked words of its expression."""
        corpus = self._finder.corpus
        text, row = corpus.locate(word)
        document = corpus.texts[text]
        if (span := document.span_of_row(EXPRESSION, np.array([row]))[0]) < 0:
            return [word]
        rows = range(*document.spans[EXPRESSION][span])
        return [
            corpus.word_at(text, each) for each in rows if document.is_metaphor[each] or each == row
        ]


def _cell(row: Mapping[str, Any], name: str) -> str:
    """The cell's text, without the apostrophe that keeps a spreadsheet from reading a formula."""
    return re.sub(r"^'(?=[=+@-])", "", "" if row.get(name) is None else str(row[name]).strip())


def _codes(row: Mapping[str, Any]) -> dict[str, str]:
    """Every column that is not one of ours holds codes, whether or not the codebook declares it."""
    return {
        CODE_NAMES.get(name, name): code_of(cell)
        for name, cell in row.items()
        if cell not in ("", None) and name not in _NOT_CODES and not name.startswith("document_")
    }


def _only_counts_rows(column: list[str]) -> bool:
    """Tell whether a column differs in every row, as row numbers and random numbers do."""
    is_long = len(column) >= _FEWEST_ROWS or (len(column) > 2 and all(map(is_index, column)))
    return is_long and all(column) and len(set(column)) == len(column)


def _place_of(label: Label) -> tuple[Any, ...]:
    return coder_key(label.coder), label.file, label.start


def _number(row: Mapping[str, Any], name: str) -> int | None:
    if not (cell := _cell(row, name)):
        return None
    in_thousands = re.fullmatch(r"\d{1,3}([,.\s]\d{3})+", cell)
    if (number := parse_number(re.sub(r"\D", "", cell) if in_thousands else cell, name)) < 0:
        raise ValueError(f"the {name} cannot be below 0")
    return number

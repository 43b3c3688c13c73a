"""The plain outputs of `allennlp detect`. Each writes a sentence as soon as it has it."""

import csv
import json
import re
from collections.abc import Iterator
from typing import TextIO

from metaphor_allennlp.detection.marks import MarkedSentence
from metaphor_allennlp.safe_text import spreadsheet_cell, visible
from metaphor_allennlp.storage import FORMAT_VERSIONS


def runs(sentence: MarkedSentence) -> Iterator[tuple[str, int | None]]:
    """The sentence's text in order: each word with its index, and what lies between with None."""
    done = 0
    for index, (start, end) in enumerate(sentence.offsets):
        yield sentence.text[done : start - sentence.start], None
        yield sentence.words[index], index
        done = end - sentence.start
    yield sentence.text[done:], None


class Writer:
    def __init__(self, output: TextIO) -> None:
        self._output = output

    def begin_document(self, name: str) -> None:
        self._name = name

    def write(self, sentence: MarkedSentence) -> None:
        raise NotImplementedError

    def end_document(self) -> None:
        """Nothing follows a document, in most formats."""

    def close(self) -> None:
        """Nothing follows the last one, in most formats."""


class TextWriter(Writer):
    """The text itself, with metaphors in colour on a terminal, and otherwise in double brackets."""

    def __init__(self, output: TextIO, headings: bool, colour: bool) -> None:
        super().__init__(output)
        self._headings = headings
        self._mark = "\x1b[1;4;35m{}\x1b[0m" if colour else "[[{}]]"
        self._line_is_open = False

    def begin_document(self, name: str) -> None:
        if self._headings:
            self._output.write(f"==> {visible(name)} <==\n")

    def write(self, sentence: MarkedSentence) -> None:
        parts = (
            self._mark.format(visible(text))
            if index is not None and sentence.tags[index]
            else visible(text)
            for text, index in runs(sentence)
        )
        self._output.write(re.sub(r"\r(?!\n)", "\n", "".join(parts)))
        self._line_is_open = not sentence.text.endswith(("\n", "\r"))

    def end_document(self) -> None:
        self._output.write("\n" * self._line_is_open)
        self._line_is_open = False


class JsonLinesWriter(Writer):
    """With `blank_lines`, a line of input that has no words gets an empty prediction."""

    def __init__(self, output: TextIO, blank_lines: bool) -> None:
        super().__init__(output)
        self._blank_lines = blank_lines

    def write(self, sentence: MarkedSentence) -> None:
        if sentence.words or self._blank_lines:
            lists = {key: getattr(sentence, key) for key in ("words", "offsets", "tags", "scores")}
            version = FORMAT_VERSIONS["predictions"]
            record = {"file": self._name, **lists, "format_version": version}
            self._output.write(json.dumps(record) + "\n")


class CsvWriter(Writer):
    """A row for each marked word."""

    def __init__(self, output: TextIO) -> None:
        super().__init__(output)
        self._rows = csv.writer(output)
        self._rows.writerow(["file", "start", "end", "word", "score", "sentence"])

    def write(self, sentence: MarkedSentence) -> None:
        name, context = (
            spreadsheet_cell(self._name),
            spreadsheet_cell(" ".join(sentence.text.split())),
        )
        for word, (start, end), score, tag in zip(
            sentence.words, sentence.offsets, sentence.scores, sentence.tags, strict=True
        ):
            if tag:
                self._rows.writerow(
                    [name, start, end, spreadsheet_cell(word), f"{score:.3f}", context]
                )

"""The plain outputs of `allennlp detect`. Each writes a sentence as soon as it has it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from metaphor_allennlp.common.safe_text import visible
from metaphor_allennlp.common.storage import FORMAT_VERSIONS
from metaphor_allennlp.detection.marks import (
    MARKS,
    DocumentStream,
    MarkedDocument,
    MarkedSentence,
    MarkedWord,
)
from metaphor_allennlp.detection.values import list_name

Marked = MarkedDocument | DocumentStream


def stretches(sentence: MarkedSentence) -> Iterator[tuple[str, MarkedWord | None]]:
    """The sentence's text in order: each word with its record, and what lies between with None."""
    done = 0
    for word in sentence.records:
        yield sentence.text[done : word.start - sentence.start], None
        yield word.text, word
        done = word.end - sentence.start
    yield sentence.text[done:], None


def origin(document: Marked) -> dict[str, Any]:
    """What the marks were made with."""
    return {"language": document.language, "scheme": document.scheme, "model": document.model}


class Writer:
    def write(self, document: Marked) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Nothing follows the last document, in most formats."""


class TextWriter(Writer):
    """The text itself, with metaphors in colour on a terminal, and otherwise in double brackets."""

    def __init__(self, output: TextIO, headings: bool, colour: bool) -> None:
        self._output, self._headings = output, headings
        self._mark = "\x1b[1;4;35m{}\x1b[0m" if colour else "[[{}]]"

    def write(self, document: Marked) -> None:
        if self._headings:
            self._output.write(f"==> {visible(document.name)} <==\n")
        line_is_open = False
        for sentence in document.sentences:
            parts = (
                self._mark.format(visible(text)) if word and word.is_metaphor else visible(text)
                for text, word in stretches(sentence)
            )
            self._output.write(re.sub(r"\r(?!\n)", "\n", "".join(parts)))
            line_is_open = not sentence.text.endswith(("\n", "\r"))
        self._output.write("\n" * line_is_open)


class JsonLinesWriter(Writer):
    """With `blank_lines`, a line of input that has no words gets an empty prediction."""

    def __init__(
        self, output: TextIO, blank_lines: bool, names: Sequence[str], threshold: float
    ) -> None:
        self._output, self._blank_lines = output, blank_lines
        self._names, self._threshold = names, threshold

    def write(self, document: Marked) -> None:
        about = {"format_version": FORMAT_VERSIONS["predictions"], **origin(document)}
        about |= {"threshold": self._threshold}
        about |= {"metadata": dict(document.metadata)} if document.metadata else {}
        for each in document.sentences:
            if each.words or self._blank_lines:
                lists = {key: getattr(each, key) for key in MARKS}
                for name in self._names:
                    lists[list_name(name)] = [word.values.get(name) for word in each.records]
                self._output.write(json.dumps({"file": document.name, **lists, **about}) + "\n")

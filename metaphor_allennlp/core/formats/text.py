"""The text itself, with its metaphors in colour on a terminal, and otherwise in double brackets."""

import re
from typing import TextIO

from metaphor_allennlp.core.formats.writer import Writer
from metaphor_allennlp.core.marks.document import DocumentStream, MarkedDocument
from metaphor_allennlp.core.safe_text import visible


class TextWriter(Writer):
    def __init__(self, output: TextIO, headings: bool, colour: bool) -> None:
        self._output, self._headings = output, headings
        self._mark = "\x1b[1;4;35m{}\x1b[0m" if colour else "[[{}]]"

    def write(self, document: DocumentStream) -> None:
        if self._headings:
            self._output.write(f"==> {visible(document.name)} <==\n")
        line_is_open = False
        for part in document.parts:
            self._output.write(re.sub(r"\r(?!\n)", "\n", self._marked_up(part)))
            line_is_open = not part.text.endswith(("\n", "\r"))
        if line_is_open:
            self._output.write("\n")

    def _marked_up(self, part: MarkedDocument) -> str:
        starts, ends = (each[part.is_metaphor] - part.start for each in (part.starts, part.ends))
        pieces, done = [], 0
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            pieces += [
                visible(part.text[done:start]),
                self._mark.format(visible(part.text[start:end])),
            ]
            done = end
        return "".join(pieces) + visible(part.text[done:])

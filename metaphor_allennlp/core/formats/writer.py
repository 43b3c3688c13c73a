"""What the writers share."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from metaphor_allennlp.core.marks.document import DocumentStream
from metaphor_allennlp.core.marks.token_table import Origin
from metaphor_allennlp.core.marks.views import MarkedWord
from metaphor_allennlp.core.safe_text import visible


class Writer:
    """Writes each part of a document as soon as it is marked, so memory stays flat."""

    def write(self, document: DocumentStream) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Write whatever follows the last document. Most formats have nothing there."""


def marked_with(document: Origin) -> dict[str, Any]:
    return {"language": document.language, "scheme": document.scheme, "model": document.model}


class Token(NamedTuple):
    """A word of a sentence that is written on one line. `start` counts in that line."""

    form: str
    start: int
    word: MarkedWord

    @property
    def end(self) -> int:
        return self.start + len(self.form)


def sentence_lines(document: DocumentStream) -> Iterator[tuple[str, list[Token]]]:
    """Yield each sentence on one line, with one space wherever its words stood apart."""
    for sentence in document.sentences:
        line = ""
        tokens: list[Token] = []
        for word in sentence.records:
            if tokens and tokens[-1].word.end < word.start:
                line += " "
            tokens.append(Token("".join(visible(word.text).split()), len(line), word))
            line += tokens[-1].form
        if tokens:
            yield line, tokens

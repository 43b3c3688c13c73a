"""The page of `detect` and `study`: one file, which asks for nothing from outside.

It holds the texts as JSON and the words as compressed columns. Its script draws what is in view.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TextIO

from metaphor_allennlp.detection.word_table import WordTable, table_of
from metaphor_allennlp.formats.writer import Writer
from metaphor_allennlp.marks.document import DocumentStream
from metaphor_allennlp.page.html_file import html_file
from metaphor_allennlp.page.words import page_data


class HtmlWriter(Writer):
    def __init__(self, output: TextIO, model: str, threshold: float) -> None:
        self._output, self._model, self._threshold = output, model, threshold
        self._texts: list[WordTable] = []

    def write(self, document: DocumentStream) -> None:
        self._texts.append(table_of(document, self._threshold))

    def close(self) -> None:
        write_page(self._output, self._texts, self._model, self._threshold)


def write_page(
    output: TextIO,
    texts: Sequence[WordTable],
    model: str,
    threshold: float,
    study: Mapping[str, Any] | None = None,
) -> None:
    """`study` has the groups, and what else `study/page.py` adds."""
    output.write(html_file(page_data(texts, model, threshold) | {"study": study}))

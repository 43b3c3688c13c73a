"""Writes the page of `detect` and of `study`: one file, which asks for nothing from outside."""

from typing import TYPE_CHECKING, TextIO

from metaphor_allennlp.core.formats.writer import Writer
from metaphor_allennlp.core.marks.assembling import joined
from metaphor_allennlp.core.marks.document import DocumentStream, MarkedDocument
from metaphor_allennlp.core.marks.table_making import table_of
from metaphor_allennlp.study.page.html_file import html_file
from metaphor_allennlp.study.page.sharing import for_sending
from metaphor_allennlp.study.page.study_data import study_data
from metaphor_allennlp.study.page.word_data import page_data
from metaphor_allennlp.study.words import USUAL_LEVELS, Levels, Words

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study


class HtmlWriter(Writer):
    def __init__(self, output: TextIO, model: str, threshold: float) -> None:
        self._output, self._model = output, model
        self._texts: list[MarkedDocument] = []

    def write(self, document: DocumentStream) -> None:
        self._texts.append(joined(document, document.parts))

    def close(self) -> None:
        selection = self._texts[0].selection if self._texts else {}
        levels = Levels(selection.get("min_salience", USUAL_LEVELS.salience))
        data = page_data(Words(table_of(self._texts), levels), self._model)
        self._output.write(html_file("report", data))


def write_study_page(output: TextIO, study: "Study") -> None:
    settings = study.settings
    columns = (settings.group_by, study.units.name, settings.time)
    files = [*map(str, settings.tables), settings.reference or ""]
    output.write(html_file("report", for_sending(study_data(study), columns, files)))

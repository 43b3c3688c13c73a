"""The HTML report: one file, which asks for nothing from outside."""

import base64
import hashlib
import html
from string import Template
from typing import TextIO

from metaphor_allennlp.corpora.cells import bare
from metaphor_allennlp.detection.marks import MarkedSentence, is_word
from metaphor_allennlp.detection.writers import Writer, runs
from metaphor_allennlp.lexicons.norms import DIMENSIONS
from metaphor_allennlp.lexicons.visibility import VisibilityTable
from metaphor_allennlp.safe_text import visible
from metaphor_allennlp.storage import RESOURCES


def _escaped(text: str) -> str:
    return html.escape(visible(text))


class HtmlWriter(Writer):
    def __init__(self, output: TextIO, model: str, threshold: float) -> None:
        super().__init__(output)
        self._visibility = VisibilityTable.load()
        page, style, script = (
            (RESOURCES / f"report.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
        )
        opening, closing = page.split("$documents")
        values = {
            "style": style,
            "script": script,
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "model": _escaped(model),
            "threshold": threshold,
            "dimensions": " ".join(DIMENSIONS),
        }
        output.write(Template(opening).substitute(values))
        self._closing = Template(closing).substitute(values)

    def begin_document(self, name: str) -> None:
        self._output.write(
            f'<article><h2>{_escaped(name)}</h2><p class="rate"></p><div class="text">'
        )

    def write(self, sentence: MarkedSentence) -> None:
        for text, index in runs(sentence):
            if index is None or not is_word(text):
                self._output.write(_escaped(text))
            else:
                self._output.write(f"<span {self._about(sentence, index)}>{_escaped(text)}</span>")

    def _about(self, sentence: MarkedSentence, index: int) -> str:
        # Rounded down, so that a score under the threshold is never shown as reaching it.
        about = {
            "score": int(sentence.scores[index] * 10_000) / 10_000,
            "visibility": self._visibility.word_class(bare(sentence.words[index])),
        }
        for key, values in (("basic", sentence.basic), ("contextual", sentence.contextual)):
            if values is not None:
                about[key] = " ".join(f"{values[index][name]:.1f}" for name in DIMENSIONS)
        return " ".join(f'data-{key}="{value}"' for key, value in about.items())

    def end_document(self) -> None:
        self._output.write("</div></article>\n")

    def close(self) -> None:
        self._output.write(self._closing)

"""The page of `detect` and `study`: one file, which asks for nothing from outside.

It holds the texts as JSON and the words as compressed columns. Its script draws what is in view.
"""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any, TextIO

from metaphor_allennlp.detection.word_table import WordTable, table_of
from metaphor_allennlp.detection.writers import Marked, Writer
from metaphor_allennlp.page.words import page_data

_SCRIPTS = ("data", "labels", "parts", "overview", "lists", "reading", "app")


class HtmlWriter(Writer):
    def __init__(self, output: TextIO, model: str, threshold: float) -> None:
        self._output, self._model, self._threshold = output, model, threshold
        self._texts: list[WordTable] = []

    def write(self, document: Marked) -> None:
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
    data = page_data(texts, model, threshold) | {"study": study}
    script = "".join(_resource(f"{name}.js") for name in _SCRIPTS)
    script = f'"use strict";\n{script}'
    page = Template(_resource("report.html")).substitute(
        style=_resource("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_inert_json(data),
    )
    output.write(page)


def _resource(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text("utf-8")


def _inert_json(data: Any) -> str:
    """Nothing in it can end the script element, or act on a terminal."""
    escapes = {code: f"\\u{code:04x}" for code in (ord("<"), *range(0x7F, 0xA0))}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).translate(escapes)
    return text.encode("utf-8", "backslashreplace").decode()

"""Opens the output of `allennlp detect`, with the writer for its format."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.formats import tables
from metaphor_allennlp.core.formats.conllu import ConlluWriter
from metaphor_allennlp.core.formats.json_lines import JsonLinesWriter
from metaphor_allennlp.core.formats.label_studio import LabelStudioWriter
from metaphor_allennlp.core.formats.text import TextWriter
from metaphor_allennlp.core.formats.webanno import WebAnnoWriter
from metaphor_allennlp.core.formats.writer import Writer
from metaphor_allennlp.core.marks.columns import profile_names
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.storage import written_whole
from metaphor_allennlp.core.text.documents import Document
from metaphor_allennlp.detection.detector import Detector

TABLES = ("csv", "tsv", "xlsx")
FORMATS = ("text", "jsonl", *TABLES, "html", "conllu", "label-studio", "webanno")
_ENDINGS = {"": "text", ".txt": "text", ".htm": "html"}
_ENDINGS |= {f".{name}": name for name in ("text", "jsonl", *TABLES, "html", "conllu")}


@dataclass(frozen=True)
class Output:
    """With no `path`, it is standard output."""

    path: Path | None
    format: str
    all_words: bool
    blank_lines: bool
    explain: bool = False

    def __post_init__(self) -> None:
        if self.format == "xlsx" and self.path is None:
            raise MetaphorError("an Excel file needs --output-file")
        if self.all_words and self.format not in TABLES:
            raise MetaphorError(f"--all-words is for the tables: {', '.join(TABLES)}")
        if self.explain and self.format not in ("jsonl", "html"):
            raise MetaphorError("--explain is for JSON lines; add --format jsonl")

    @property
    def shows_values(self) -> bool:
        return self.format not in ("text", "webanno", "label-studio")

    @contextmanager
    def writer(self, documents: Sequence[Document], detector: Detector) -> Iterator[Writer]:
        names = [*detector.value_names, *(profile_names() if self.explain else ())]
        model = " ".join((detector.model or {}).values())
        keys = dict.fromkeys(key for document in documents for key in document.metadata)
        layout = (list(keys), self.all_words, names)
        if self.path and self.format == "xlsx":
            with written_whole(self.path.expanduser()) as whole:
                yield tables.TableWriter(tables.ExcelSheet(whole), *layout)
            return
        with _opened(self.path, for_excel=self.format in TABLES) as output:
            if self.format == "html":
                from metaphor_allennlp.study.page.builder import HtmlWriter

                yield HtmlWriter(output, model, detector.threshold)
            elif self.format in TABLES:
                sheet = tables.DelimitedSheet(output, "," if self.format == "csv" else "\t")
                yield tables.TableWriter(sheet, *layout)
            elif self.format == "jsonl":
                yield JsonLinesWriter(output, self.blank_lines, names)
            elif self.format == "conllu":
                yield ConlluWriter(output)
            elif self.format == "webanno":
                yield WebAnnoWriter(output)
            elif self.format == "label-studio":
                yield LabelStudioWriter(output, model)
            else:
                colour = output.isatty() and not os.environ.get("NO_COLOR")
                yield TextWriter(output, len(documents) > 1, colour)


def format_of(path: Path | None) -> str:
    ending = path.suffix.lower() if path else ""
    if ending not in _ENDINGS:
        raise MetaphorError(
            f"{path}: no format has that ending; use .txt, .jsonl, .csv, .tsv, .xlsx, .html or "
            f".conllu, or give --format ({', '.join(FORMATS)})"
        )
    return _ENDINGS[ending]


@contextmanager
def _opened(path: Path | None, for_excel: bool = False) -> Iterator[TextIO]:
    if path is None:
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")  # type: ignore[union-attr]
        yield sys.stdout
        return
    is_table = for_excel and path.suffix.lower() in (".csv", ".tsv")
    encoding = tables.SPREADSHEET_ENCODING if is_table else "utf-8"
    with (
        written_whole(path.expanduser()) as whole,
        whole.open("w", encoding=encoding, errors="replace", newline="") as file,
    ):
        yield file


def text_file(folder: Path, name: str) -> Path:
    """Where a document's text is saved. That is below the folder, wherever the document is."""
    path = Path(f"{name}.txt")
    parts = path.parts[1:] if path.anchor else path.parts
    return folder.expanduser().joinpath(*("_" if part == ".." else part for part in parts))


def saving_text(parts: Iterable[MarkedDocument], path: Path) -> Iterator[MarkedDocument]:
    with _opened(path) as file:
        for part in parts:
            file.write(part.text)
            yield part

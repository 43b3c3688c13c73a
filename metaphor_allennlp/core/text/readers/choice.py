"""Chooses how a file is read: by its ending, or else by how it begins."""

import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import IO, Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.text import zip_folders
from metaphor_allennlp.core.text.decoding import ending_of, marked_encoding, open_bytes
from metaphor_allennlp.core.text.readers import exporters, rows, subtitles, tagged, web
from metaphor_allennlp.core.text.readers.epub import epub
from metaphor_allennlp.core.text.readers.open_document import open_document
from metaphor_allennlp.core.text.readers.pdf import pdf
from metaphor_allennlp.core.text.readers.rtf import rtf
from metaphor_allennlp.core.text.readers.transcripts import Turn
from metaphor_allennlp.core.text.readers.word import word_file
from metaphor_allennlp.core.text.readers.xml_files import xml_file

Reader = Callable[[IO[bytes], object, str | None], str | list[Turn]]

# What these read may be a news export or a transcript, and so hold several documents.
MAY_HOLD_SEVERAL = (word_file, open_document, rtf, xml_file, subtitles.subtitles)

_BY_ENDING: dict[str, Reader] = {
    **dict.fromkeys((".docx", ".docm"), word_file),
    **dict.fromkeys((".vert", ".vrt"), tagged.vertical),
    ".odt": open_document,
    ".rtf": rtf,
    ".pdf": pdf,
    ".epub": epub,
    **dict.fromkeys((".xml", ".tei", ".rss", ".atom", ".nxml"), xml_file),
    **dict.fromkeys((".srt", ".vtt", ".sbv"), subtitles.subtitles),
    **dict.fromkeys((".html", ".htm", ".xhtml"), web.web_page),
    **dict.fromkeys((".md", ".markdown", ".rmd", ".qmd"), web.markdown),
}
_BY_OPENING: dict[str, Reader] = {
    r"%pdf-": pdf,
    r"<!doctype html|<html": web.web_page,
    r"<\?xml|<tei[\s>]": xml_file,
    r"webvtt[ \t]*[\r\n]|1\r?\n\d\d:\d\d:\d\d,\d+ -->": subtitles.subtitles,
    r"\{\\rtf": rtf,
}
_BY_CONTENT: dict[Callable[[str], Any], Reader] = {
    exporters.GUTENBERG.search: exporters.gutenberg_book,
    tagged.is_vertical: tagged.vertical,
    tagged.is_inline: tagged.inline,
}
_REFUSED = {
    b"PK\x03\x04": "a Word file or another zip archive; name it .docx, .xlsx or .zip",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file of the old kind; save it as .docx or .xlsx",
}
# Files with these endings would pass for plain text, but are markup, code or settings.
_NOT_PROSE = (
    ".ass .bib .cfg .cha .conllu .css .eaf .eml .fodt .ics .ini .ipynb .js .mbox .mht .mhtml .ps "
    ".py .r .ris .rst .ssa .svg .tex .textgrid .toml .ttml .url .vcf .yaml .yml"
)
_ADVICE = {".doc": "save it as .docx", ".zip": "to read it as a folder, give it by its own name"}
_OPENING = 8192


def opening_of(stream: Any) -> str:
    """The start of a buffered stream as text, roughly, without moving on in it."""
    start = stream.peek(_OPENING)[:_OPENING]
    return start.decode(marked_encoding(start) or "utf-8", "ignore")


def reader_of(stream: Any, path: Path, source: str) -> Reader | None:
    """None for plain text. A kind of file that has no reader is refused."""
    ending = ending_of(path)
    if ending in _NOT_PROSE.split():
        raise MetaphorError(f"{source}: {no_reader(path)}")
    if zip_folders.is_zip(path):
        zip_folders.archive_at(path)
        raise MetaphorError(f"{source}: this archive holds no files that can be read")
    if read := _BY_ENDING.get(ending) or _by_opening(stream):
        return read
    for start, kind in _REFUSED.items():
        if stream.peek(4).startswith(start):
            raise MetaphorError(f"{source}: is {kind}")
    return None


def is_read_in_a_folder(path: Path) -> bool:
    """Whether the ending says that the file is a text. `speech.1961` has no real ending."""
    ending = ending_of(path)
    if ending == ".doc":  # Many programs give this ending to rich text or to a web page.
        with open_bytes(path) as stream:
            return _by_opening(stream) is not None
    is_real = re.fullmatch(r"\.[\w~-]+", ending) and re.search("[a-z]", ending)
    return not is_real or ending in (".txt", ".text", *_BY_ENDING, *rows.ENDINGS)


def no_reader(path: Path) -> str:
    advice = _ADVICE.get(ending_of(path), "save any prose in it as .txt")
    return f"there is no reader for {ending_of(path)} files; {advice}"


def _by_opening(stream: Any) -> Reader | None:
    opening = opening_of(stream).lstrip()
    by_start = (read for start, read in _BY_OPENING.items() if re.match(start, opening.lower()))
    by_content = (read for shows, read in _BY_CONTENT.items() if shows(opening))
    return next(chain(by_start, by_content), None)

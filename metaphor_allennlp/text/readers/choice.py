"""Chooses how a file is read: by its ending, or else by how it begins."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.text.decoding import ending_of, stream_text
from metaphor_allennlp.text.readers import markup, pdf, rows, subtitles

_BY_ENDING = {
    ".docx": markup.word_file,
    ".pdf": pdf.pdf,
    ".srt": subtitles.srt,
    ".vtt": subtitles.vtt,
    **dict.fromkeys((".html", ".htm", ".xhtml"), markup.web_page),
    **dict.fromkeys((".md", ".markdown"), markup.markdown),
}
_BY_OPENING = {
    b"%pdf-": pdf.pdf,
    b"<!doctype html": markup.web_page,
    b"<html": markup.web_page,
    b"webvtt\n": subtitles.vtt,
    b"webvtt\r": subtitles.vtt,
}
_REFUSED = {
    b"pk\x03\x04": "a Word file or another zip archive; name it .docx or .xlsx if it is one",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file of the old kind; save it as .docx or .xlsx",
    b"{\\rtf": "a rich text (RTF) file; save it as .docx or as plain text",
}


def chunks_of(stream: Any, path: Path, source: str, encoding: str | None) -> Iterator[str]:
    if ending_of(path) in rows.ENDINGS:
        raise rows.column_needed(path, encoding)
    opening = stream.peek(100)[:100].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    recognised = (read for start, read in _BY_OPENING.items() if opening.startswith(start))
    if read := _BY_ENDING.get(ending_of(path)) or next(recognised, None):
        yield read(stream, source, encoding)
    elif kind := next((k for start, k in _REFUSED.items() if opening.startswith(start)), None):
        raise MetaphorError(f"{source}: is {kind}")
    else:
        yield from stream_text(stream, source, encoding)

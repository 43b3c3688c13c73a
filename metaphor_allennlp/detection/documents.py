"""Finds the user's documents, and streams their text."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from metaphor_allennlp.corpora.text import open_bytes, stream_text
from metaphor_allennlp.errors import MetaphorError

STANDARD_INPUT = "-"

_NOT_TEXT = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word file or another zip archive",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "a rich text (RTF) file",
}


def find_documents(names: list[str]) -> list[str]:
    """A folder stands for the files below it, in order of name, apart from hidden ones."""
    found = []
    for name in names:
        folder = Path(name).expanduser()
        if name == STANDARD_INPUT or not folder.is_dir():
            found.append(name)
            continue
        inside = [
            str(path)
            for path in sorted(folder.rglob("*"))
            if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
        ]
        found += inside or [name]  # Reading an empty folder gives the error.
    return found


def read_document(name: str) -> Iterator[str]:
    """The text in chunks, with its line ends as they are."""
    path = Path(name).expanduser()
    source = "standard input" if name == STANDARD_INPUT else name
    if name != STANDARD_INPUT and path.is_dir():
        raise MetaphorError(f"{name}: this folder holds no files")
    opened: Any = nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open_bytes(path)
    with opened as stream:
        for signature, kind in _NOT_TEXT.items():
            if stream.peek(len(signature)).startswith(signature):
                raise MetaphorError(f"{source}: is {kind}; save it as plain text first")
        yield from stream_text(stream, source)

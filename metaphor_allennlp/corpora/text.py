"""Opening the files that users give us."""

import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from bs4.dammit import UnicodeDammit

from metaphor_allennlp.errors import MetaphorError, error_at


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it if its name ends in `.gz`."""
    if not path.exists():
        raise MetaphorError(f"{path}: no such file")
    if path.is_dir():
        raise MetaphorError(f"{path}: is a folder, and a file is needed here")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(IO[bytes], stream)
    except (gzip.BadGzipFile, zipfile.BadZipFile, EOFError, zlib.error) as error:
        raise MetaphorError(f"{path}: cannot be unpacked ({error})") from error


def decode(content: bytes, source: object) -> str:
    """The text, with LF line ends."""
    if not content:
        return ""
    # Latin-1 takes any byte, which keeps the words and labels of the damaged VUA files aligned.
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise MetaphorError(f"{source}: not a text file (save a spreadsheet as CSV first)")
    return re.sub(r"\r*\n|\r", "\n", text)


def read_text(path: Path) -> str:
    with open_bytes(path) as stream:
        return decode(stream.read(), path)


def json_object(line: str, source: object, number: int) -> dict[str, Any]:
    """One line of a JSON lines file, with its keys in lower case."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deeply nested or too long")
        raise error_at(source, number, f"expected a JSON object on one line ({cause})") from error
    if not isinstance(record, dict):
        raise error_at(source, number, 'expected a JSON object, such as {"sentence": "..."}')
    return {key.strip().lower(): value for key, value in record.items()}

"""Opening the files that users give us."""

import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from bs4.dammit import EncodingDetector, UnicodeDammit

from metaphor_allennlp.errors import MetaphorError, error_at

MAX_MEGABYTES = 250  # For a file that is read whole.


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
    return re.sub(r"\r*\n|\r", "\n", _characters(content, source))


def stream_text(stream: Any, source: object, by_line: bool = False) -> Iterator[str]:
    """The text of a buffered stream: in chunks with the line ends as they are, or in LF lines."""
    start = stream.peek(4)
    rest, encoding = EncodingDetector.strip_byte_order_mark(start)
    stream.read(len(start) - len(rest))
    text = io.TextIOWrapper(stream, encoding or "utf-8", "surrogateescape", None if by_line else "")
    try:
        for part in text if by_line else iter(lambda: text.read(1 << 16), ""):
            # The space keeps the first bytes of a part from being taken for a byte-order mark.
            yield _characters(b" " + part.encode("utf-8", "surrogateescape"), source)[1:]
    except UnicodeError as error:
        raise MetaphorError(f"{source}: is damaged, or is not text ({error})") from error
    finally:
        if not stream.closed:
            text.detach()  # The stream is its owner's to close.


def _characters(content: bytes, source: object) -> str:
    if not content:
        return ""
    # Latin-1 takes any byte, which keeps the words and labels of the damaged VUA files aligned.
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise MetaphorError(
            f"{source}: not a text file; unpack it, or save it as plain text or CSV"
        )
    return text


def read_text(path: Path) -> str:
    with open_bytes(path) as stream:
        content = stream.read(MAX_MEGABYTES * 10**6 + 1)
    if len(content) > MAX_MEGABYTES * 10**6:
        raise MetaphorError(f"{path}: holds over {MAX_MEGABYTES} MB of text, which is the limit")
    return decode(content, path)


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

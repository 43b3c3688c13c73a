"""The one place where bytes become text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from metaphor_allennlp.core.errors import MetaphorError, error_at, warn
from metaphor_allennlp.core.text import zip_folders

MAX_MEGABYTES = 250  # For a file that is read whole.
COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

_CHUNK = 1 << 16
_STRAY = re.compile("[\udc80-\udcff]")  # How Python holds a byte that it could not decode.
# The whole word goes by its stray byte, since a pair such as É” is UTF-8 by chance.
_STRAY_WORD = re.compile("(?<![!-\u07ff])[!-\u07ff]*+[\udc80-\udcff][!-\u07ff\udc80-\udcff]*")
# Windows-1252 leaves five bytes undefined, and those are read as Latin-1.
_WINDOWS = {b: bytes([b]).decode("cp1252", "ignore") or chr(b) for b in range(128, 160)}
_BYTE_ORDER_MARKS = {
    "utf-8-sig": (codecs.BOM_UTF8,),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, which may be in a zip. One that ends in `.gz`, `.bz2` or `.xz` is unpacked."""
    holder = None if path.exists() else zip_folders.holder_of(path)
    if not (holder or path.exists()):
        raise MetaphorError(f"{path}: no such file")
    if path.is_dir():
        raise MetaphorError(f"{path}: is a folder, and a file is needed here")
    damage = (gzip.BadGzipFile, zipfile.BadZipFile, lzma.LZMAError, EOFError, zlib.error)
    try:
        raw: Any = zip_folders.open_member(path, holder) if holder else path.open("rb", 0)
        with io.BufferedReader(raw) as file:
            if unpacked := COMPRESSED.get(path.suffix.lower()):
                with unpacked(file, "rb") as stream:
                    yield stream
            else:
                yield file
    except (*damage, OSError) as error:
        if isinstance(error, damage) or str(error) == "Invalid data stream":  # bz2 has no class.
            raise MetaphorError(f"{path}: cannot be unpacked ({error})") from error
        raise


def ending_of(path: Path) -> str:
    """The file name's ending in lower case, such as `.csv` for `A.CSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).suffix.lower()


def check_encoding(name: str) -> str:
    """Python's own name for a text encoding that the user has given."""
    try:
        b"a".decode(name, "ignore")
    except (LookupError, ValueError) as error:
        raise MetaphorError(f"{name}: no such encoding; try utf-8, cp1251 or latin-1") from error
    return codecs.lookup(name).name


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a byte-order mark announces, if the bytes begin with one."""
    return next((name for name, mark in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)


def open_text(stream: Any, encoding: str, errors: str) -> io.TextIOWrapper:
    """Decode a buffered stream. A byte-order mark overrules `encoding`, and line ends are kept."""
    return io.TextIOWrapper(stream, marked_encoding(stream.peek(4)) or encoding, errors, newline="")


def stream_text(
    stream: Any, source: object, encoding: str | None = None, size: int = _CHUNK
) -> Iterator[str]:
    """The text of a buffered stream, in chunks of `size` characters.

    With no `encoding` it is UTF-8, and a word that is not is read as Windows-1252, with a warning.
    """
    text = open_text(stream, encoding or "utf-8", "surrogateescape")
    line, warned = 1, False
    try:
        while chunk := text.read(size):
            if "\0" in chunk:
                cause = "not a text file; unpack it, or save it as plain text or CSV"
                raise MetaphorError(f"{source}: {cause}")
            stray = None if chunk.isascii() else _STRAY.search(chunk)
            if stray and not warned:
                _report(source, line + _count_lines(chunk[: stray.start()]), encoding)
                warned = True
            line += _count_lines(chunk)
            yield _STRAY_WORD.sub(_as_windows, chunk) if stray else chunk
    except UnicodeError as error:
        raise MetaphorError(f"{source}: is damaged, or is not {text.encoding} ({error})") from error
    finally:
        if not stream.closed:
            text.detach()  # The stream is its owner's to close.


def _as_windows(word: re.Match[str]) -> str:
    return word[0].encode("utf-8", "surrogateescape").decode("latin-1").translate(_WINDOWS)


def _count_lines(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _report(source: object, line: int, encoding: str | None) -> None:
    if encoding:
        raise error_at(source, line, f"is not in the encoding {encoding}")
    warn(
        f"{source}, line {line}: is not UTF-8, so such bytes were read as Windows-1252; "
        "if that is wrong, save the file as UTF-8 or give `detect` its --encoding"
    )


def whole_lines(chunks: Iterable[str]) -> Iterator[str]:
    """Regroup chunks of text into lines, without their line ends."""
    newlines, waiting = io.IncrementalNewlineDecoder(None, translate=True), ""
    for chunk in chunks:
        *lines, waiting = (waiting + newlines.decode(chunk)).split("\n")
        yield from lines
    yield waiting


def decoded(content: bytes, source: object, encoding: str | None = None) -> str:
    """Decode all the bytes as `stream_text` does, with LF line ends."""
    text = "".join(stream_text(io.BufferedReader(io.BytesIO(content)), source, encoding, size=-1))
    return re.sub(r"\r*\n|\r", "\n", text)


def check_size(size: int, source: object, megabytes: int = MAX_MEGABYTES) -> None:
    if size > megabytes * 10**6:
        raise MetaphorError(f"{source}: holds over {megabytes} MB unpacked, which is the limit")


def read_bytes(stream: Any, source: object, megabytes: int = MAX_MEGABYTES) -> bytes:
    content = stream.read(megabytes * 10**6 + 1)
    check_size(len(content), source, megabytes)
    return content


def read_stream(
    stream: Any, source: object, encoding: str | None = None, megabytes: int = MAX_MEGABYTES
) -> str:
    return decoded(read_bytes(stream, source, megabytes), source, encoding)


def read_text(path: Path, encoding: str | None = None) -> str:
    with open_bytes(path) as stream:
        return read_stream(stream, path, encoding)

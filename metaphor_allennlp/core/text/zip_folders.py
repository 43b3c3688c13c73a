"""Lets a zip archive stand for a folder, so that `texts.zip/a/1.txt` names one of its files."""

import zipfile
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out

MOST_FILES, MOST_MEGABYTES = 50_000, 2_000


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def opened(file: Path | IO[bytes], source: object) -> zipfile.ZipFile:
    """Open an archive that is whole, has no password, and is within the limits."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise MetaphorError(f"{source}: is damaged, or is not a zip archive") from error
    parts = archive.infolist()
    if any(part.flag_bits & 1 for part in parts):
        raise MetaphorError(f"{source}: is locked by a password; unpack it first")
    if len(parts) > MOST_FILES or sum(part.file_size for part in parts) > MOST_MEGABYTES * 10**6:
        limit = f"{MOST_FILES:,} files or {MOST_MEGABYTES:,} MB"
        raise MetaphorError(f"{source}: holds over {limit}, which is the limit; unpack it first")
    return archive


def members(archive: zipfile.ZipFile, source: object) -> list[str]:
    """List the archive's files in order of name, without any whose path leads out of it."""
    names = sorted({part.filename for part in archive.infolist() if not part.is_dir()})
    odd = {n for n in names if n != str(PurePosixPath(n)) or {"", ".."} & set(n.split("/"))}
    for name in sorted(odd):
        warn_left_out(source, f"left out {name}, whose path leads out of the archive")
    return [name for name in names if name not in odd]


def archive_at(path: Path) -> zipfile.ZipFile:
    return _kept_open(path.resolve(), path.stat().st_mtime_ns, str(path))


@lru_cache(maxsize=1)  # Reading the list of files anew for each of them would take quadratic time.
def _kept_open(path: Path, _changed: int, source: str) -> zipfile.ZipFile:
    return opened(path, source)


def holder_of(path: Path) -> Path | None:
    """Find the archive that a path leads into, if any."""
    return next(filter(is_zip, path.parents), None)


def open_member(path: Path, holder: Path) -> IO[bytes]:
    try:
        return archive_at(holder).open(path.relative_to(holder).as_posix())
    except KeyError as error:
        raise MetaphorError(f"{path}: no such file") from error
    except NotImplementedError as error:
        raise MetaphorError(f"{path}: cannot be unpacked ({error})") from error

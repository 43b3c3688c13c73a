"""Where files are kept, how they are written safely, and the versions of their formats."""

import hashlib
import json
import os
import platform
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from metaphor_allennlp.core.errors import MetaphorError

RESOURCES = Path(__file__).parent.parent / "resources"

# Described in docs/formats.md. A release opens every version up to its own.
FORMAT_VERSIONS = {
    "model": 1,
    "cross-validation": 1,
    "predictions": 1,
    "visibility-table": 1,
    "regressors": 1,
    "packed-model": 3,
    "scores": 1,
    "comparison": 1,
    "sweep": 1,
    "repeated-cross-validation": 1,
    "result": 2,
    "study": 3,
    "marks": 3,
    "labels": 1,
    "answers": 1,
}


def cache_folder() -> Path:
    chosen = os.environ.get("METAPHOR_CACHE")
    return Path(chosen or platformdirs.user_cache_dir("metaphor-allennlp")).expanduser()


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Give a path to write to, which becomes `path` only if the block ends without an error."""
    if path.is_dir():
        raise MetaphorError(f"{path}: is a folder, and a file name is needed here")
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    machine = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
    _remove_leftovers(path.parent, machine)
    partial = path.with_name(f".{machine}-{os.getpid()}-{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def _remove_leftovers(folder: Path, machine: str) -> None:
    """The files that killed processes were writing. Only this machine's can be known to be dead."""
    for partial in folder.glob(f".{machine}-*-*.partial"):
        import psutil

        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(partial.name.split("-")[1])):
                partial.unlink()


def refuse_to_replace(output: Path | None, inputs: Iterable[str | Path]) -> None:
    """A link to an input, or its name in other letter case, may be the same file."""
    if output is None or not os.path.isfile(output := output.expanduser()):
        return
    for name in inputs:
        if os.path.isfile(path := os.path.expanduser(name)) and output.samefile(path):
            raise MetaphorError(f"{name}: is among the inputs; choose another file for the output")


def file_checksum(name: str | Path) -> str | None:
    """The SHA-256 of a file, or None if there is no such file to read."""
    if not os.path.isfile(path := os.path.expanduser(name)) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_json(path: Path, content: Any) -> None:
    with written_whole(path) as partial:
        partial.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise MetaphorError(f"{path}: not valid JSON ({error})") from error


def format_stamp(kind: str) -> dict[str, Any]:
    return {"format": kind, "format_version": FORMAT_VERSIONS[kind]}


def check_format(stamp: Any, kind: str, source: object) -> None:
    version = stamp.get("format_version") if isinstance(stamp, dict) else None
    if not isinstance(version, int) or stamp.get("format") != kind:
        raise MetaphorError(f"{source}: not in the {kind} format")
    if version > FORMAT_VERSIONS[kind]:
        raise MetaphorError(
            f"{source}: has version {version} of the {kind} format, and this release reads up to "
            f"version {FORMAT_VERSIONS[kind]}; upgrade metaphor-allennlp"
        )

"""Converted models in the cache, each one zip file, so that every part has a checksum."""

import gc
import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import filelock
import numpy

from metaphor_allennlp import model_files
from metaphor_allennlp.int8 import runtime
from metaphor_allennlp.storage import cache_folder, using_cache, written_whole

_VERSION = 1  # Of the conversion. With a new one, every model is converted again.
_KEPT = 4

Parts = dict[str, numpy.ndarray]


def entry(model: str | Path, encoder: str | Path | None) -> Path:
    key = [_VERSION, model_files.digest(model), encoder and str(encoder), runtime.identity()]
    name = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]
    return cache_folder() / "int8" / f"{name}.zip"


def read(path: Path) -> Parts | None:
    """None if the entry is missing or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
        parts = dict(zip(names, runtime.in_parallel(partial(_part, path), names), strict=True))
    except Exception:  # Damage to a zip file's directory raises errors of many kinds.
        return None
    with suppress(OSError):
        path.touch()
    return parts


def _part(path: Path, name: str) -> numpy.ndarray:
    with zipfile.ZipFile(path) as archive, archive.open(name) as file:
        return numpy.lib.format.read_array(file, allow_pickle=False)


@contextmanager
def converting(path: Path) -> Iterator[None]:
    """One process converts at a time, and a second one waits for what the first makes."""
    with using_cache(path.parent), filelock.FileLock(path.with_name(".lock")):
        yield


def write(path: Path, parts: Iterable[tuple[str, numpy.ndarray]]) -> None:
    """Call it while `converting`. The entries that were used longest ago make room."""
    entries = sorted(path.parent.glob("*.zip"), key=lambda each: -each.stat().st_mtime)
    for stale in (*entries[_KEPT - 1 :], *path.parent.glob(".*.partial")):
        stale.unlink()
    with written_whole(path) as whole, zipfile.ZipFile(whole, "w") as archive:
        for name, content in parts:
            with archive.open(name, "w", force_zip64=True) as file:
                numpy.lib.format.write_array(file, content)
            del content
            gc.collect()
            runtime.release_memory()

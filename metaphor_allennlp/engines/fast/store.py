"""Models that were built for this processor, each one zip file, so every part has a checksum."""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy

from metaphor_allennlp.common.storage import cache_folder, using_cache, written_whole
from metaphor_allennlp.engines import model_files, packed
from metaphor_allennlp.engines.fast import backend
from metaphor_allennlp.engines.fast.engine import Int8Engine
from metaphor_allennlp.engines.packed import Arrays

if TYPE_CHECKING:
    from metaphor_allennlp.engines.fast.building import Builder

_VERSION = 4  # Of the graphs. With a new one, every model is built again.
_KEPT = 4


def entry(model: str | Path, encoder: str | None) -> Path:
    key = [_VERSION, model_files.digest(model), encoder, backend.identity()]
    name = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]
    return cache_folder() / "int8" / f"{name}.zip"


def stored_engine(path: Path) -> Int8Engine | None:
    parts = read(path)
    engine = Int8Engine(parts, path.stem) if parts else None
    return engine if engine and engine.is_current() else None


def built_engine(path: Path, builder: "Builder") -> Int8Engine:
    """One process builds at a time, and a second one waits for what the first makes."""
    import filelock

    with using_cache(path.parent), filelock.FileLock(path.with_name(".lock")):
        if not (engine := stored_engine(path)):
            write(path, builder.parts())
            if not (engine := stored_engine(path)):
                raise OSError("what was written cannot be read back")
        return engine


def packed_engine(file: str) -> Int8Engine | None:
    """None if only torch can run that packed model on this machine."""
    from metaphor_allennlp.engines.fast.building import builder_for

    with suppress(backend.FastPathError):
        if engine := stored_engine(path := entry(file, None)):
            return engine
        if builder := builder_for(packed.load(file)):
            return built_engine(path, builder)
    return None


def read(path: Path) -> Arrays | None:
    """None if the entry is missing or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
        parts = dict(zip(names, backend.in_parallel(partial(_part, path), names), strict=True))
    except Exception:  # Damage to a zip file's directory raises errors of many kinds.
        return None
    with suppress(OSError):
        path.touch()
    return parts


def _part(path: Path, name: str) -> numpy.ndarray:
    with zipfile.ZipFile(path) as archive, archive.open(name) as file:
        return numpy.lib.format.read_array(file, allow_pickle=False)


def write(path: Path, parts: Iterable[tuple[str, numpy.ndarray]]) -> None:
    """The entries that were used longest ago make room."""
    entries = sorted(path.parent.glob("*.zip"), key=lambda each: -each.stat().st_mtime)
    for stale in (*entries[_KEPT - 1 :], *path.parent.glob(".*.partial")):
        with suppress(PermissionError):  # Windows refuses while another process reads it.
            stale.unlink()
    with written_whole(path) as whole, zipfile.ZipFile(whole, "w") as archive:
        for name, content in parts:
            with archive.open(name, "w", force_zip64=True) as file:
                numpy.lib.format.write_array(file, content)
            del content
            backend.release_memory()

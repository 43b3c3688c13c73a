"""Keeps checked builds in the cache folder, each as one zip file, so every part has a checksum."""

import hashlib
import json
import zipfile
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy

from metaphor_allennlp.compat.memory import release_memory
from metaphor_allennlp.core.cache import private_folder
from metaphor_allennlp.core.errors import warn
from metaphor_allennlp.core.storage import written_whole
from metaphor_allennlp.detection.engines import model_files, packed
from metaphor_allennlp.detection.engines.fast import backend
from metaphor_allennlp.detection.engines.fast.engine import FastEngine
from metaphor_allennlp.detection.engines.packed import Arrays

_VERSION = 8  # Of the graphs. With a new one, every model is built again.
_KEPT = 4
_FAULT = "fault"  # The part that says why a build is in float32, when int8 was asked for.


class Build(NamedTuple):
    """What to build. `encoder` replaces the one that the model's config names."""

    model: str | Path
    encoder: str | None = None
    device: str = backend.CPU
    int8: bool = True

    def entry(self) -> Path:
        """The build's file in the cache."""
        key = [_VERSION, model_files.digest(self.model), *self[1:], backend.identity()]
        name = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:32]
        return private_folder("int8") / f"{name}.zip"


def stored_engine(build: Build) -> FastEngine | None:
    """The engine from the cache, or None if it has to be built."""
    if not (parts := read(build.entry())):
        return None
    engine, fault = FastEngine(parts, build.device), parts.get(_FAULT)
    del parts  # The sessions have their own copies of the weights.
    release_memory()
    if not engine.is_current():
        return None
    if fault is not None:
        warn(fault.item())
    return engine


def built_engine(build: Build, model: packed.PackedModel) -> FastEngine:
    """Builds and checks the model, and stores it if the cache can be written to.

    One process builds at a time, and a second one waits for what the first makes.
    """
    import filelock  # These two take a while to import, and most runs build nothing.

    from metaphor_allennlp.detection.engines.fast.checking import checked_build

    path = build.entry()
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(filelock.FileLock(path.with_name(".lock")))
        if stored := stored_engine(build):
            return stored
        parts, engine, fault = checked_build(model, *build[1:])
        if fault:
            warn(fault)
            parts[_FAULT] = numpy.array(fault)
        try:
            write(path, parts)
        except OSError as error:
            warn(
                f"{path.parent}: cannot be written to ({error.strerror}), so the model is built "
                "again for each run; set METAPHOR_CACHE to another folder"
            )
    del parts
    release_memory()
    return engine


def packed_engine(file: str) -> FastEngine | None:
    """The engine for a packed model, or None, with a warning, if only torch can run it here."""
    try:
        return stored_engine(Build(file)) or built_engine(Build(file), packed.load(file))
    except backend.FastPathError as error:
        warn(f"{error}, so {file} runs on torch, which is slower")
        return None


def read(path: Path) -> Arrays | None:
    """An entry's parts, or None if it is missing or damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
        parts = dict(zip(names, backend.started(partial(_part, path), names), strict=True))
    except Exception:  # Damage to a zip file's directory raises errors of many kinds.
        return None
    with suppress(OSError):
        path.touch()
    return parts


def _part(path: Path, name: str) -> numpy.ndarray:
    with zipfile.ZipFile(path) as archive, archive.open(name) as file:
        return numpy.lib.format.read_array(file, allow_pickle=False)


def write(path: Path, parts: Arrays) -> None:
    """Stores an entry. Those that were used longest ago make room for it."""
    entries = sorted(path.parent.glob("*.zip"), key=lambda each: -each.stat().st_mtime)
    for stale in (*entries[_KEPT - 1 :], *path.parent.glob(".*.partial")):
        with suppress(PermissionError):  # Windows refuses while another process reads it.
            stale.unlink()
    with written_whole(path) as whole, zipfile.ZipFile(whole, "w") as archive:
        for name, content in parts.items():
            with archive.open(name, "w", force_zip64=True) as file:
                numpy.lib.format.write_array(file, content)

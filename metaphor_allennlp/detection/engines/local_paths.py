"""Keeps an author's absolute paths out of a model that may be shared.

A path that only training needs is cut to its last part. One that loading needs, such as an
encoder's folder, becomes `local:NAME-HASH`, and the author's machine keeps a note of what that is.
"""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

import platformdirs

from metaphor_allennlp.core.errors import warn
from metaphor_allennlp.core.storage import written_whole

_ALIAS = re.compile(r"local:([\w.-]*-[0-9a-f]{16})")
_LOADED = ("model", "dataset_reader", "validation_dataset_reader")
_TRAINING_ONLY = ("pretrained_file", "initializer", "mixed_in", "fit")


def without_paths(config: dict[str, Any]) -> dict[str, Any]:
    return {key: _hidden(value, needed=key in _LOADED) for key, value in config.items()}


def with_paths(node: Any) -> Any:
    """Put back the paths that this machine has a note of, in a config or in one name."""
    if isinstance(node, dict):
        return {key: with_paths(value) for key, value in node.items()}
    if isinstance(node, list):
        return list(map(with_paths, node))
    alias = _ALIAS.fullmatch(node) if isinstance(node, str) else None
    if alias and (note := _notes() / alias[1]).is_file():
        return os.fsdecode(note.read_bytes())
    return node


def _hidden(node: Any, needed: bool) -> Any:
    if isinstance(node, dict):
        return {k: _hidden(v, needed and k not in _TRAINING_ONLY) for k, v in node.items()}
    if isinstance(node, list):
        return [_hidden(item, needed) for item in node]
    if not isinstance(node, str) or not (path := Path(node)).is_absolute() or not path.name:
        return node
    if not needed:
        return path.name
    return _alias(path) if os.path.exists(path) else node  # Else it is no path, but a pattern, say.


def _alias(path: Path) -> str:
    stem = re.sub(r"[^\w.-]", "_", path.name)[:60]
    name = f"{stem}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}"
    try:
        with written_whole(_notes() / name) as note:
            note.write_bytes(os.fsencode(path))
    except OSError as error:
        warn(f"{_notes()}: {error.strerror}, so the saved model will need --encoder {path}")
    return f"local:{name}"


def _notes() -> Path:
    """Give the folder for the notes of paths. It is not in the cache, which may be deleted."""
    return platformdirs.user_data_path("metaphor-allennlp") / "local-paths"

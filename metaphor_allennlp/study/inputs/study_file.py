"""The file in a study's folder that holds its marked texts, and what else it was computed from.

A stopped run goes on from this file, and a later study can take the folder as its input.
"""

import base64
import hashlib
import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.marks.assembling import stored
from metaphor_allennlp.core.marks.columns import DIMENSIONS
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.storage import check_format, format_stamp
from metaphor_allennlp.study.coding.codebook import Codebook
from metaphor_allennlp.study.inputs.materials import Materials, Text
from metaphor_allennlp.study.labels import Label
from metaphor_allennlp.study.notices import Notices
from metaphor_allennlp.study.settings import Settings

FILE_NAME = "marks.sqlite"

_FORMAT = "marks"
_ARRAYS = {"sentence_starts": "<i4", "starts": "<i4", "ends": "<i4", "scores": "<f8"}
_ARRAYS |= {"is_metaphor": "?", "is_word": "?"}
_LISTS = ("texts", "reference", "ungrouped")
_MATERIALS = "materials"  # The key of the entry that lists the study's texts.
_SECONDS_BETWEEN_COMMITS = 2


@contextmanager
def opened(folder: Path, writing: bool = True) -> Iterator["Store"]:
    """Whatever was put is kept, even if the block ends with an error."""
    path = folder / FILE_NAME
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            if writing:
                connection.execute("PRAGMA secure_delete = ON")
                connection.execute("CREATE TABLE IF NOT EXISTS entries (key PRIMARY KEY, content)")
            try:
                yield Store(connection, path)
            finally:
                connection.commit()
    except sqlite3.Error as error:
        is_damaged = type(error) is sqlite3.DatabaseError  # A full disk or a lock is a subclass.
        advice = "; it is damaged, so move it aside, and run the study from its texts" * is_damaged
        raise MetaphorError(f"{path}: cannot be used ({error}){advice}") from error


def remove_if_empty(folder: Path) -> bool:
    """Delete the folder's file if nothing is marked yet. Returns whether there is none now."""
    if (path := folder / FILE_NAME).exists():
        with closing(sqlite3.connect(path)) as connection:
            if connection.execute("SELECT 1 FROM entries").fetchone():
                return False
        path.unlink()
    return True


class Store:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path = connection, path
        self._committed = time.monotonic()

    def get(self, key: str, name: str, metadata: Any) -> MarkedDocument | None:
        """The marks under that key. They go by the text itself, so a file may be renamed."""
        entry = self._read(key)
        return entry and _document(entry, name, metadata)

    def put(self, key: str, document: MarkedDocument) -> None:
        self._write(key, _entry(document))
        if time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self._connection.commit()
            self._committed = time.monotonic()

    def save(self, materials: Materials) -> None:
        """Keep these materials but for their labels, and delete other texts, all or nothing."""
        self._connection.commit()
        self._connection.execute("BEGIN IMMEDIATE")
        texts = {text.key: text.document for name in _LISTS for text in getattr(materials, name)}
        present = {key for (key,) in self._connection.execute("SELECT key FROM entries")}
        with self._connection:
            for key in texts.keys() - present:
                self._write(key, _entry(texts[key]))
            stale = [(key,) for key in present - texts.keys()]
            self._connection.executemany("DELETE FROM entries WHERE key = ?", stale)
            self._write(_MATERIALS, _listing(materials))

    def materials(self) -> Materials | None:
        """None if no run has finished here."""
        if (found := self._read(_MATERIALS)) is None:
            return None
        return Materials(
            Settings(**found["settings"]),
            list(map(self._text, found["texts"])),
            list(map(self._text, found["reference"])),
            Codebook(**found["codebook"]),
            list(map(Label.from_dict, found["labels"])),
            Notices(**found["notices"]),
            found["files"],
            found.get("changed_since_version_1", []),
            list(map(self._text, found.get("ungrouped", []))),
            found.get("id") or uuid4().hex,
            list(map(Label.from_dict, found.get("asked", []))),
        )

    def listing(self) -> dict[str, Any]:
        """Read what is stored of the materials, without their marks."""
        return self._read(_MATERIALS) or {}

    def _text(self, listed: dict[str, Any]) -> Text:
        if (document := self.get(listed["key"], listed["name"], listed["metadata"])) is None:
            raise sqlite3.DatabaseError(f"the marks of {listed['name']} are missing")
        return Text(document, listed["key"], listed["group"])

    def _read(self, key: str) -> Any:
        query = self._connection.execute("SELECT content FROM entries WHERE key = ?", (key,))
        try:
            entry = json.loads(zlib.decompress((query.fetchone() or [b""])[0]))
        except zlib.error:  # A damaged entry counts as missing.
            return None
        check_format(entry, _FORMAT, self._path)
        return entry

    def _write(self, key: str, entry: dict[str, Any]) -> None:
        content = zlib.compress(json.dumps(entry | format_stamp(_FORMAT), default=str).encode(), 1)
        self._connection.execute("REPLACE INTO entries VALUES (?, ?)", (key, content))


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def text_of(document: MarkedDocument) -> Text:
    """For marks that were made elsewhere, whose key is their own content."""
    return Text(document, key_of(_entry(document)))


def _listing(materials: Materials) -> dict[str, Any]:
    def listed(text: Text) -> dict[str, Any]:
        about = {"name": text.document.name, "metadata": dict(text.document.metadata)}
        return {"key": text.key, "group": text.group, **about}

    bare = replace(materials, texts=[], reference=[], ungrouped=[], labels=[])
    return asdict(bare) | {name: list(map(listed, getattr(materials, name))) for name in _LISTS}


def _entry(document: MarkedDocument) -> dict[str, Any]:
    origin = {k: v for k, v in document.origin().items() if k not in ("name", "metadata")}
    values = {
        name: _packed(column, "<f4") if isinstance(column, np.ndarray) else column
        for name, column in document.values.items()
    }
    return {
        "origin": origin,
        "text": document.text,
        "arrays": {name: _packed(getattr(document, name), kind) for name, kind in _ARRAYS.items()},
        "values": values,
        "spans": {name: _packed(spans, "<i4") for name, spans in document.spans.items()},
    }


def _document(entry: dict[str, Any], name: str, metadata: Any) -> MarkedDocument:
    values = {
        key: _unpacked(column, "<f4").reshape(-1, len(DIMENSIONS))
        if isinstance(column, str)
        else stored(key, column)
        for key, column in entry["values"].items()
    }
    arrays: dict[str, Any] = {k: _unpacked(entry["arrays"][k], kind) for k, kind in _ARRAYS.items()}
    return MarkedDocument(
        name=name,
        metadata=metadata,
        **entry["origin"],
        text=entry["text"],
        start=0,
        **arrays,
        values=values,
        spans={key: _unpacked(each, "<i4").reshape(-1, 2) for key, each in entry["spans"].items()},
    )


def _packed(array: np.ndarray, kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()


def _unpacked(content: str, kind: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(content), kind)

"""The file in a study's folder that holds its marked texts, and what else it was computed from.

A stopped run goes on from this file, and a later study can take the folder as its input.
"""

import hashlib
import json
import sqlite3
import time
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.formats import table_bytes
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.storage import check_format, format_stamp
from metaphor_allennlp.study import upgrading
from metaphor_allennlp.study.coding.codebook import Codebook
from metaphor_allennlp.study.inputs.materials import (
    Materials,
    Text,
    in_one_table,
    table_with,
    texts_of,
)
from metaphor_allennlp.study.labels import Label
from metaphor_allennlp.study.notices import Notices
from metaphor_allennlp.study.settings import Settings

FILE_NAME = "marks.sqlite"

_FORMAT = "marks"
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS entries (key PRIMARY KEY, content);
CREATE TABLE IF NOT EXISTS batches (about, content);
"""
_LISTS = ("texts", "reference", "ungrouped")
_MATERIALS = "materials"  # The key of the entry that lists the study's texts.
_SECONDS_BETWEEN_COMMITS = 2
_TOKENS_IN_A_BATCH = 500_000
_MOST_SMALL_BATCHES = 8  # Marking leaves many, and they are slow to read.


@contextmanager
def opened(folder: Path | None, writing: bool = True) -> Iterator["Store"]:
    """Open a folder's store, or with no folder one in memory. What was put survives an error."""
    path = folder / FILE_NAME if folder else ":memory:"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            if writing:
                connection.executescript(_SCHEMA)
            store = Store(connection, path, writing)
            try:
                yield store
            finally:
                store.commit()
    except sqlite3.Error as error:
        is_damaged = type(error) is sqlite3.DatabaseError  # A full disk or a lock is a subclass.
        advice = "; it is damaged, so move it aside, and run the study from its texts" * is_damaged
        raise MetaphorError(f"{path}: cannot be used ({error}){advice}") from error


def remove_if_empty(folder: Path) -> bool:
    """Delete the folder's file if nothing is marked yet. Returns whether there is none now."""
    if (path := folder / FILE_NAME).exists():
        with opened(folder, writing=False) as store:
            if not store.is_empty():
                return False
        path.unlink()
    return True


class Store:
    """Holds marks in batches of texts, by column. A text's key does not depend on its name."""

    def __init__(self, connection: sqlite3.Connection, path: Path | str, writing: bool) -> None:
        self._connection, self._path, self._writing = connection, path, writing
        self._committed = time.monotonic()
        self._waiting: list[tuple[str, MarkedDocument]] = []

    def is_empty(self) -> bool:
        return not (self._batches() or self._connection.execute("SELECT 1 FROM entries").fetchone())

    def find(self, keys: Collection[str]) -> dict[str, Text]:
        """Give the marks under those keys, as texts with no name. Damaged ones count as missing."""
        self.commit()
        wanted, found = set(keys), dict[str, Text]()
        for batch, about in self._batches().items():
            if wanted.isdisjoint(about["keys"]):
                continue
            query = self._connection.execute("SELECT content FROM batches WHERE rowid = ?", [batch])
            try:
                table = table_bytes.from_bytes(query.fetchone()[0])
            except zlib.error:
                self._delete([batch] if self._writing else [])
                continue
            found |= {key: Text(table, n, key, "", {}) for n, key in enumerate(about["keys"])}
        entries = ((key, self._read(key)) for key in self._entry_keys() if key in wanted)
        earlier = texts_of((key, upgrading.marks_in(entry)) for key, entry in entries if entry)
        return {text.key: text for text in earlier} | found

    def put(self, key: str, document: MarkedDocument) -> None:
        self._waiting.append((key, document))
        if time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self.commit()

    def commit(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._add(list(texts_of(waiting)))
        self._connection.commit()
        self._committed = time.monotonic()

    def save(self, materials: Materials) -> None:
        """Keep these materials but for their labels, and delete other texts, all or nothing.

        A batch is written again only if it has lost a text, or is one of many small ones.
        """
        self.commit()
        self._connection.execute("BEGIN IMMEDIATE")
        texts = {text.key: text for name in _LISTS for text in getattr(materials, name)}
        with self._connection:
            batches = self._batches()
            small = {n for n, about in batches.items() if 4 * about["tokens"] < _TOKENS_IN_A_BATCH}
            gone = {n for n, about in batches.items() if not texts.keys() >= set(about["keys"])}
            gone |= small if len(small) > _MOST_SMALL_BATCHES else set()
            self._delete(gone)
            kept = {key for n, about in batches.items() if n not in gone for key in about["keys"]}
            self._add([text for key, text in texts.items() if key not in kept])
            listing = json.dumps(_listing(materials) | format_stamp(_FORMAT), default=str)
            self._connection.execute("DELETE FROM entries")
            entry = _MATERIALS, zlib.compress(listing.encode(), 1)
            self._connection.execute("INSERT INTO entries VALUES (?, ?)", entry)

    def materials(self) -> Materials | None:
        """None if no run has finished here."""
        if not (found := self.listing()):
            return None
        marks = self.find([listed["key"] for name in _LISTS for listed in found[name]])

        def text(listed: dict[str, Any]) -> Text:
            if (own := marks.get(listed["key"])) is None:
                raise sqlite3.DatabaseError(f"the marks of {listed['name']} are missing")
            return Text(*own[:3], listed["name"], listed["metadata"], listed["group"])

        lists: dict[str, Any] = {name: in_one_table([*map(text, found[name])]) for name in _LISTS}
        return Materials(
            settings=Settings(**found["settings"]),
            codebook=Codebook(**found["codebook"]),
            notices=Notices(**found["notices"]),
            labels=list(map(Label.from_dict, found["labels"])),
            asked=list(map(Label.from_dict, found["asked"])),
            **{key: found[key] for key in ("files", "changed_since_version_1", "id")},
            **lists,
        )

    def listing(self) -> dict[str, Any]:
        """Read what is stored of the materials, without their marks."""
        return upgrading.listing(found) if (found := self._read(_MATERIALS)) else {}

    def _batches(self) -> dict[int, dict[str, Any]]:
        """Give each batch's `keys` and its number of `tokens`."""
        if not self._connection.execute("PRAGMA table_info(batches)").fetchall():
            return {}
        found = {}
        for batch, about in self._connection.execute("SELECT rowid, about FROM batches"):
            with suppress(ValueError):
                found[batch] = json.loads(about)
                check_format(found[batch], _FORMAT, self._path)
        return found

    def _add(self, texts: Sequence[Text]) -> None:
        sizes = accumulate(int(text.size) for text in texts)
        pairs = zip(texts, sizes, strict=True)
        for _, batch in groupby(pairs, lambda pair: pair[1] // _TOKENS_IN_A_BATCH):
            table = table_with(own := [text for text, _ in batch])
            about = {"keys": [text.key for text in own], "tokens": int(table.token_edges[-1])}
            row = json.dumps(about | format_stamp(_FORMAT)), table_bytes.to_bytes(table)
            self._connection.execute("INSERT INTO batches VALUES (?, ?)", row)

    def _delete(self, batches: Iterable[int]) -> None:
        for batch in batches:
            self._connection.execute("DELETE FROM batches WHERE rowid = ?", [batch])

    def _entry_keys(self) -> list[str]:
        return [key for (key,) in self._connection.execute("SELECT key FROM entries")]

    def _read(self, key: str) -> Any:
        query = self._connection.execute("SELECT content FROM entries WHERE key = ?", (key,))
        try:
            entry = json.loads(zlib.decompress((query.fetchone() or [b""])[0]))
        except zlib.error:  # A damaged entry counts as missing.
            return None
        check_format(entry, _FORMAT, self._path)
        return entry


def key_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _listing(materials: Materials) -> dict[str, Any]:
    def listed(text: Text) -> dict[str, Any]:
        about = {"name": text.name, "metadata": dict(text.metadata)}
        return {"key": text.key, "group": text.group, **about}

    bare = replace(materials, texts=[], reference=[], ungrouped=[], labels=[])
    return asdict(bare) | {name: list(map(listed, getattr(materials, name))) for name in _LISTS}

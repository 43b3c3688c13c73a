"""A store of float16 arrays on disk, shared by a user's training runs."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import diskcache
import numpy

from metaphor_allennlp.core.cache import digest_of, private_folder, secure_cache
from metaphor_allennlp.core.errors import MetaphorError, warn

_DEFAULT_GIGABYTES = "5"


class _SharedStore(diskcache.Cache):
    """A cache that can be opened while another run writes to it."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        # WAL is unsafe on a network file system.
        super().__init__(*args, sqlite_journal_mode="truncate", **settings)

    def drop_tag_index(self) -> None:
        """Does nothing. We make no such index, and this step would not wait for another's lock."""


class VectorCache:
    """Past `$METAPHOR_CACHE_GB`, the oldest entries go.

    Each `put` is one SQLite transaction, so a kill or a second run cannot leave half an entry. An
    entry that fails its checksum counts as missing. If the cache cannot be used, there is one
    warning, and the work goes on without it.
    """

    def __init__(self) -> None:
        gigabytes = os.environ.get("METAPHOR_CACHE_GB") or _DEFAULT_GIGABYTES
        try:
            limit = int(float(gigabytes) * 1e9)
        except (ValueError, OverflowError) as error:
            raise MetaphorError(f"METAPHOR_CACHE_GB must be a number, not {gigabytes!r}") from error
        secure_cache()
        self._folder = private_folder("encodings")
        self._store: _SharedStore | None = None
        with self._giving_up_on_failure():
            self._store = _SharedStore(
                str(self._folder),
                size_limit=limit,
                disk_min_file_size=1 << 29,
                sqlite_mmap_size=0,
                sqlite_cache_size=256,
            )

    def get(self, key: str) -> numpy.ndarray | None:
        """The flat array stored under the key."""
        entry = None
        with self._giving_up_on_failure():
            if self._store is not None:
                entry = self._store.get(digest_of(key), retry=True)
        if entry is None or entry[:4] != _checksum(memoryview(entry)[4:]):
            return None
        return numpy.frombuffer(entry, numpy.float16, offset=4).copy()

    def put(self, entries: dict[str, numpy.ndarray]) -> None:
        if (store := self._store) is None:
            return
        with self._giving_up_on_failure(), store.transact(retry=True):
            for key, vectors in entries.items():
                content = vectors.astype(numpy.float16).tobytes()
                store.set(digest_of(key), _checksum(content) + content)

    @contextmanager
    def _giving_up_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            self._store = None
            warn(
                f"{self._folder}: the cache cannot be used ({error}), so the work goes on without "
                "it; delete that folder, or set METAPHOR_CACHE to one that can be written to"
            )


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4, "big")

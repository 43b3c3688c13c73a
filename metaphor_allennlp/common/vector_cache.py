"""A store of float16 arrays on disk, shared by every run on the machine."""

import os
import zlib
from typing import Any

import diskcache
import numpy

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.common.storage import cache_folder, using_cache

_DEFAULT_GIGABYTES = "5"


class SharedStore(diskcache.Cache):
    """A cache that can be opened while another run writes to it."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        # WAL is unsafe on a network file system.
        super().__init__(*args, sqlite_journal_mode="truncate", **settings)

    def drop_tag_index(self) -> None:
        """We make none. This is the one step of opening that would not wait for another's lock."""


class VectorCache:
    """Past `$METAPHOR_CACHE_GB`, the oldest entries go.

    Each `put` is one SQLite transaction, so a kill or a second run cannot leave half an entry. An
    entry that fails its checksum counts as missing.
    """

    def __init__(self) -> None:
        self._folder = cache_folder() / "encodings"
        gigabytes = os.environ.get("METAPHOR_CACHE_GB") or _DEFAULT_GIGABYTES
        try:
            limit = int(float(gigabytes) * 1e9)
        except (ValueError, OverflowError) as error:
            raise MetaphorError(f"METAPHOR_CACHE_GB must be a number, not {gigabytes!r}") from error
        with using_cache(self._folder):
            self._store = SharedStore(
                str(self._folder),
                size_limit=limit,
                disk_min_file_size=1 << 29,
                sqlite_mmap_size=0,
                sqlite_cache_size=256,
            )

    def get(self, key: str) -> numpy.ndarray | None:
        """The flat array stored under the key."""
        with using_cache(self._folder):
            entry = self._store.get(key, retry=True)
        if entry is None or entry[:4] != _checksum(memoryview(entry)[4:]):
            return None
        return numpy.frombuffer(entry, numpy.float16, offset=4).copy()

    def put(self, entries: dict[str, numpy.ndarray]) -> None:
        with using_cache(self._folder), self._store.transact(retry=True):
            for key, vectors in entries.items():
                content = vectors.astype(numpy.float16).tobytes()
                self._store.set(key, _checksum(content) + content)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(4, "big")

"""Keeps each text's marks, so that a run goes on where it stopped and a second one tags nothing."""

import json
import zlib
from typing import Any

import numpy as np

from metaphor_allennlp.common.storage import cache_folder, format_stamp, using_cache
from metaphor_allennlp.common.vector_cache import SharedStore
from metaphor_allennlp.detection.word_table import WordTable, shared, text_checksum
from metaphor_allennlp.text.documents import Document

_LIMIT = 2 * 10**9  # In bytes. Past it, the oldest entries go.
_PLAIN = ("language", "scheme", "threshold")
_ARRAYS = {"sentence_starts": int, "starts": int, "ends": int, "scores": float, "marked": bool}


class MarkCache:
    """An entry goes by the text itself and the `settings`, so a file may be moved or renamed.

    An entry that is damaged counts as missing.
    """

    def __init__(self, model: Any, settings: dict[str, Any]) -> None:
        self._model, self._folder = model, cache_folder() / "marks"
        self._settings = json.dumps([format_stamp("marks"), model["checksum"], settings])
        with using_cache(self._folder):
            self._store = SharedStore(str(self._folder), size_limit=_LIMIT)

    def get(self, document: Document) -> WordTable | None:
        text = "".join(document.text)
        with using_cache(self._folder):
            entry = self._store.get(text_checksum(self._settings + text), b"", retry=True)
        try:
            found = json.loads(zlib.decompress(entry))
        except zlib.error:
            return None
        found |= {name: np.array(found[name], kind) for name, kind in _ARRAYS.items()}
        return WordTable(
            name=document.name,
            metadata=document.metadata,
            model=self._model,
            text=text,
            values={name: shared(column) for name, column in found["values"].items()},
            senses=found["senses"] and np.array(found["senses"], np.int8),
            **{name: found[name] for name in (*_PLAIN, *_ARRAYS)},
        )

    def put(self, document: Document, table: WordTable) -> None:
        fields = {name: getattr(table, name) for name in (*_PLAIN, *_ARRAYS, "values", "senses")}
        entry = zlib.compress(json.dumps(fields, default=np.ndarray.tolist).encode())
        key = text_checksum(self._settings + "".join(document.text))
        with using_cache(self._folder):
            self._store.set(key, entry, retry=True)

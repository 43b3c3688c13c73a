"""A table of texts as bytes: safetensors, compressed with zlib. Names and metadata are left out."""

import json
import zlib

import numpy as np
import safetensors.numpy

from metaphor_allennlp.core.marks.coding import coded
from metaphor_allennlp.core.marks.text_table import TextTable, kind_from

_ABOUT = "about"
_OF_SENTENCES = ("sentence_counts", "sentence_starts", "sentence_sizes")


def to_bytes(table: TextTable) -> bytes:
    """A value that no token has is dropped, since it may be a word of a text that was removed."""
    kinds, kind_of_text = coded(kind.as_json for kind in table.kinds)
    about: dict = {"kinds": kinds, "kind_of_text": kind_of_text.tolist(), "dictionaries": {}}
    about |= {"strings": table.strings, "checksums": table.checksums}
    arrays = table.columns | {name: getattr(table, name) for name in _OF_SENTENCES}
    for key, values in table.dictionaries.items():
        codes = table.columns[key]
        is_used = np.bincount(codes, minlength=len(values)) > 0
        is_used[0] = True
        about["dictionaries"][key] = [values[n] for n in np.flatnonzero(is_used).tolist()]
        arrays[key] = (is_used.cumsum() - 1).astype(np.min_scalar_type(is_used.sum()))[codes]
    arrays[_ABOUT] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    return zlib.compress(safetensors.numpy.save(arrays), 1)


def from_bytes(content: bytes) -> TextTable:
    """Raises zlib.error if the content is damaged."""
    arrays = safetensors.numpy.load(zlib.decompress(content))
    about = json.loads(arrays.pop(_ABOUT).tobytes())
    kinds, count = list(map(kind_from, about["kinds"])), len(about["strings"])
    return TextTable(
        names=[""] * count,
        metadata=[{}] * count,
        kinds=[kinds[number] for number in about["kind_of_text"]],
        strings=about["strings"],
        checksums=about["checksums"],
        **{name: arrays.pop(name) for name in _OF_SENTENCES},
        columns=arrays,
        dictionaries=about["dictionaries"],
    )

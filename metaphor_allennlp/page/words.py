"""The texts and their words, as the compressed columns that the page's script reads."""

import base64
import math
import os
import re
import zlib
from collections.abc import Sequence
from itertools import chain
from pathlib import PurePath
from typing import Any

import numpy as np

from metaphor_allennlp.detection.word_table import CONTENT_TAGS, WordTable, coded
from metaphor_allennlp.lexicons.norms import DIMENSIONS
from metaphor_allennlp.text import languages
from metaphor_allennlp.text.normalising import lookup_key

_STEPS = 10_000  # Of a score.
_MISSING = -128
_UNJUDGED = -2 * _STEPS
_MOST_DESCRIBED = 250_000  # In a page of more words, only the marked have sensorimotor values.


def page_data(texts: Sequence[WordTable], model: str, threshold: float) -> dict[str, Any]:
    names, columns = _columns(texts)
    return {
        "model": re.sub(r"\b([0-9a-f]{8})[0-9a-f]{56}\b", r"(\1)", model),
        "threshold": _level(threshold),
        "contentTags": CONTENT_TAGS,
        "dimensions": DIMENSIONS,
        "texts": list(map(_about, texts, _short_names([text.name for text in texts]))),
        "columns": {name: _packed(column) for name, column in columns.items()},
        **names,
    }


def _level(threshold: float) -> int:
    return max(1, math.ceil(round(threshold * _STEPS, 6)))


def _scores(text: WordTable) -> np.ndarray:
    """Rounded down, and never across the threshold, so the page marks what the tables do."""
    scores, level = np.floor(text.scores * _STEPS + 1e-6), _level(text.threshold)
    scores = np.where(text.marked, np.maximum(scores, level), np.minimum(scores, level - 1))
    return np.nan_to_num(scores, nan=_UNJUDGED)


def _about(text: WordTable, title: str) -> dict[str, Any]:
    return {
        "name": text.name,
        "title": title,
        "id": text.checksum[:16],
        "lang": text.language,
        "dir": languages.direction(text.language),
        "threshold": _level(text.threshold),
        "has": list(text.values),
        "words": len(text),
        "sentences": len(text.sentence_starts),
        "text": text.text,
    }


def _short_names(names: list[str]) -> list[str]:
    """The file's own name. Where two share one, each keeps the folders that tell them apart."""
    alike: dict[str, list[tuple[str, ...]]] = {}
    paths = [PurePath(name) for name in names]
    for path in paths:
        alike.setdefault(path.name, []).append(path.parts[:-1])
    cuts = {name: len(os.path.commonprefix(folders)) for name, folders in alike.items()}
    return ["/".join(path.parts[cuts[path.name] :]) or "Text" for path in paths]


def _columns(texts: Sequence[WordTable]) -> tuple[dict[str, list[Any]], dict[str, np.ndarray]]:
    """The lists of names, and the columns, of which some hold places in those lists."""

    def joined(arrays: Any, kind: str) -> np.ndarray:
        return np.concatenate([np.empty(0, kind), *arrays]).astype(kind)

    def values(name: str) -> Any:
        return chain.from_iterable(text.column(name) for text in texts)

    forms = chain.from_iterable(text.words() for text in texts)
    spellings, spelling_of = coded(zip(forms, values("lemma"), strict=True))
    types, type_of = coded((lookup_key(form), lemma) for form, lemma in spellings)
    tags, tag_of = coded(values("pos"))
    domains, domain_of = coded(zip(values("domain"), values("domain_family"), strict=True))
    novelty = np.array(list(values("novelty")), float)
    marked = joined((text.marked for text in texts), "?")
    columns = {
        "sentence": joined((np.diff(t.sentence_starts, prepend=0) for t in texts), "<i4"),
        "gap": joined((t.starts - np.append(0, t.ends)[:-1] for t in texts), "<i4"),
        "length": joined((t.ends - t.starts for t in texts), "<i4"),
        "score": joined(map(_scores, texts), "<i2"),
        "type": type_of[spelling_of].astype("<i4"),
        "tag": tag_of.astype("<i2"),
        "domain": domain_of.astype("<i2"),
        "novelty": np.nan_to_num(np.rint(100 * novelty.clip(-1, 1)), nan=_MISSING).astype("i1"),
    }
    if any(text.senses is not None for text in texts):
        shapes = ((len(text), 2 * len(DIMENSIONS)) for text in texts)
        senses = np.concatenate(
            [
                np.full(shape, _MISSING, "i1") if text.senses is None else text.senses
                for text, shape in zip(texts, shapes, strict=True)
            ]
        )
        described = (senses[:, 0] != _MISSING) & (marked | (len(marked) <= _MOST_DESCRIBED))
        columns |= {"described": described.astype("i1"), "senses": senses[described].ravel()}
    return {"types": types, "tags": tags, "domains": domains}, columns


def _packed(column: np.ndarray) -> list[Any]:
    """Its width in bytes, and its content: every first byte, then every second, and so on."""
    planes = column.view(np.uint8).reshape(-1, column.itemsize).T.tobytes()
    return [column.itemsize, base64.b64encode(zlib.compress(planes)).decode()]

"""The texts and their words, as the page's script reads them. Punctuation has no row here."""

import hashlib
import math
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from metaphor_allennlp.core.labels.mapping_names import mapping_name
from metaphor_allennlp.core.marks.columns import (
    COLUMNS,
    DIMENSIONS,
    SCORE_DIGITS,
    Column,
    column_named,
)
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.text import languages
from metaphor_allennlp.study.corpus import USUAL_SALIENCE, can_be_mapped
from metaphor_allennlp.study.page import arrays
from metaphor_allennlp.study.page.arrays import concatenated, narrowest, packed, word_rows

# Any other column's title is its name.
_TITLES = {
    "pos": "Part of speech",
    "domain": "Source domain",
    "domain_family": "Source",
    "target_domain": "Target",
    "metaphor_type": "Type",
    "is_content": "Content word",
    "basic": "Alone",
    "contextual": "Here",
}


def page_data(
    texts: Sequence[MarkedDocument],
    model: str,
    before_labels: Sequence[MarkedDocument] | None = None,
    categories: Sequence[str] = (),
    min_salience: float = USUAL_SALIENCE,
) -> dict[str, Any]:
    """Everything that a page without a study holds.

    `before_labels` has the same texts with the model's own marks, for a coder who works blind.
    `categories` are the columns of the user's own codes.
    """
    earlier = before_labels or texts
    changed = [n for n, text in enumerate(texts) if earlier[n] is not text]
    both = [*texts, *(earlier[n] for n in changed)]
    sizes = [int(text.is_word.sum()) for text in texts]
    firsts = np.cumsum([0, *sizes])
    changed_words = concatenated(np.arange(firsts[n], firsts[n + 1]) for n in changed)
    swaps: dict[str, dict[str, Any]] = {"arrays": {}, "columns": {}}

    def final(kind: str, name: str, data: np.ndarray) -> list[Any]:
        """Pack the values of `texts`, and note those that were different before the labels."""
        now, before = np.split(data, [firsts[-1]])
        differs = now[changed_words] != before
        swaps[kind][name] = [changed_words[differs].tolist(), before[differs].tolist()]
        return packed(now)

    forms = arrays.forms(both)
    having = [[name for name in text.values if text.has(name)] for text in both]
    columns = []
    for column in _columns_among({"lemma"}.union(*having), categories):
        data, about = arrays.encoded(column, both, forms)
        is_fixed = column.type == "profile"
        content = packed(data[: firsts[-1]]) if is_fixed else final("columns", column.name, data)
        columns.append({**_declaration(column), **about, "packed": content})
    form = arrays.names(forms[: firsts[-1]])
    marks = {name: final("arrays", name, data) for name, data in _marks(both, min_salience).items()}
    places = {name: packed(narrowest(data)) for name, data in _places(texts).items()}
    shown = {column["name"] for column in columns}
    titles = _short_names([text.name for text in texts])
    return {
        "model": re.sub(r"\b([0-9a-f]{8})[0-9a-f]{56}\b", r"(\1)", model),
        "threshold": _level(texts[0].threshold if texts else 0.5),
        "dimensions": DIMENSIONS,
        "texts": list(map(_about, texts, titles, sizes, having)),
        "forms": form.about["values"],
        "arrays": {**places, **marks, "form": packed(form.data), "checked": _none(firsts[-1])},
        "columns": columns,
        "absent": [
            _title(c) for c in COLUMNS.values() if c.name not in shown and c.type != "profile"
        ],
        "minSalience": min_salience if "salience" in shown else None,
        "mappingNames": _mapping_names(both),
        "beforeLabels": swaps,
        "labels": [],
        "unplacedLabels": [],
    }


def _none(size: int) -> list[Any]:
    return packed(np.zeros(size, "i1"))


def _columns_among(names: set[str], categories: Sequence[str]) -> list[Column]:
    own = {name: Column(name, "text", "a category of your own", "metaphors") for name in categories}
    ordered = (*COLUMNS, *sorted(names - COLUMNS.keys()))
    return [own.get(name) or column_named(name) for name in ordered if name in names]


def _title(column: Column) -> str:
    return _TITLES.get(column.name) or column.name.replace("_", " ").capitalize()


def _declaration(column: Column) -> dict[str, Any]:
    low, high = column.limits
    return {
        "name": column.name,
        "title": _title(column),
        "description": column.description,
        # A signal has a type without being marked, but a rate among words of one type says nothing.
        "ofMarks": column.applies_to != "words" or column.name == "metaphor_type",
        "scale": f"{low:g} to {high:g}" if math.isfinite(high - low) else None,
    }


def _places(texts: Sequence[MarkedDocument]) -> dict[str, np.ndarray]:
    """Offsets are stored as differences, which compress well. An unjudged word scores below 0."""
    starts, ends = ([getattr(t, side)[t.is_word] for t in texts] for side in ("starts", "ends"))
    scores = concatenated((text.scores[text.is_word] for text in texts), float)
    return {
        "sentence": concatenated(np.diff(text.sentence_starts, prepend=0) for text in texts),
        "gap": concatenated(s - np.pad(e, (1, 0))[:-1] for s, e in zip(starts, ends, strict=True)),
        "length": concatenated(ends) - concatenated(starts),
        "score": arrays.rounded(scores.tolist(), SCORE_DIGITS),
    }


def _marks(texts: Sequence[MarkedDocument], min_salience: float) -> dict[str, np.ndarray]:
    return {
        "marked": concatenated((text.is_metaphor[text.is_word] for text in texts), "i1"),
        "mapped": concatenated((can_be_mapped(text, min_salience) for text in texts), "i1"),
        "inExpression": narrowest(concatenated(map(_places_in_expressions, texts))),
    }


def _mapping_names(texts: Sequence[MarkedDocument]) -> list[list[str]]:
    """List each target and source that occur together, with the name of their mapping."""
    columns = ((text.column("target_domain"), text.column("domain_family")) for text in texts)
    pairs = {pair for both in columns for pair in zip(*both, strict=True) if all(pair)}
    return [[*pair, mapping_name(*pair)] for pair in sorted(pairs)]


def _places_in_expressions(text: MarkedDocument) -> np.ndarray:
    """1 for an expression's first word, 2 for its second, and so on. 0 for any other word."""
    rows = word_rows(text)
    if not len(spans := text.spans.get("expression", ())):
        return np.zeros(len(rows), int)
    numbers = text.span_of_row("expression", rows)
    firsts = rows.searchsorted(np.asarray(spans)[numbers, 0])
    return np.where(numbers < 0, 0, np.arange(len(rows)) - firsts + 1)


def _level(threshold: float) -> int:
    return math.ceil(round(threshold * 10**SCORE_DIGITS, 6))


def _about(text: MarkedDocument, title: str, size: int, having: list[str]) -> dict[str, Any]:
    return {
        "name": text.name,
        "title": title,
        "id": _text_id(text),
        "lang": text.language,
        "dir": languages.direction(text.language),
        "threshold": _level(text.threshold),
        "has": having,
        "words": size,
        "sentences": len(text.sentence_starts),
        "group": 0,
        "metadata": _cells(text.metadata),
        "text": text.text,
    }


def _text_id(text: MarkedDocument) -> str:
    """Name a text by its words and their places. The page of 0.2 kept labels under this name."""
    rows = word_rows(text)
    content = "\0".join(text.words(rows)) + str(text.starts[rows].tolist())
    return hashlib.sha256(content.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _cells(metadata: Mapping[str, Any]) -> dict[str, str]:
    def cell(value: Any) -> str:
        is_whole = isinstance(value, float) and value.is_integer()
        return " ".join(str(int(value) if is_whole else value).split())

    return {str(name): cell(value) for name, value in metadata.items() if value is not None}


def _short_names(names: list[str]) -> list[str]:
    """The file's own name. Where two share one, each keeps the folders that tell them apart."""
    alike: dict[str, list[tuple[str, ...]]] = {}
    paths = [PurePath(name) for name in names]
    for path in paths:
        alike.setdefault(path.name, []).append(path.parts[:-1])
    cuts = {name: len(os.path.commonprefix(folders)) for name, folders in alike.items()}
    return ["/".join(path.parts[cuts[path.name] :]) or "Text" for path in paths]

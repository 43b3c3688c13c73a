"""The texts and their words, as the page's script reads them. Punctuation has no row here."""

import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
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
from metaphor_allennlp.core.text import languages
from metaphor_allennlp.study.page import arrays
from metaphor_allennlp.study.page.arrays import narrowest, packed
from metaphor_allennlp.study.words import Words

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
    words: Words, model: str, before_labels: Words | None = None, categories: Sequence[str] = ()
) -> dict[str, Any]:
    """Everything that a page without a study holds.

    `before_labels` has the same words with the model's own marks, for a coder who works blind.
    `categories` are the columns of the user's own codes.
    """
    texts, size = words.texts, len(words.tokens)
    both = list(dict.fromkeys([words, before_labels or words]))
    swaps: dict[str, dict[str, Any]] = {"arrays": {}, "columns": {}}

    def final(kind: str, name: str, data: np.ndarray) -> list[Any]:
        """Pack the values of `words`, and note those that were different before the labels."""
        now, before = data[:size], data[len(data) - size :]
        differs = np.flatnonzero(now != before)
        swaps[kind][name] = [differs.tolist(), before[differs].tolist()]
        return packed(now)

    having = {name for each in both for name in each.texts.value_names if each.has(name)}
    columns = []
    for column in _columns_among({"lemma", *having}, categories):
        data, about = arrays.encoded(column, both)
        content = packed(data) if column.type == "profile" else final("columns", column.name, data)
        columns.append({**_declaration(column), **about, "packed": content})
    form = arrays.forms(words)
    marks = {name: final("arrays", name, data) for name, data in _marks(both).items()}
    places = {name: packed(narrowest(data)) for name, data in _places(words).items()}
    shown = {column["name"] for column in columns}
    return {
        "model": re.sub(r"\b([0-9a-f]{8})[0-9a-f]{56}\b", r"(\1)", model),
        "threshold": _level(texts.kinds[0].threshold if texts else 0.5),
        "dimensions": DIMENSIONS,
        "texts": list(_about_each_text(words)),
        "forms": form.about["values"],
        "arrays": {**places, **marks, "form": packed(form.data), "checked": _none(size)},
        "columns": columns,
        "absent": [
            _title(c) for c in COLUMNS.values() if c.name not in shown and c.type != "profile"
        ],
        "minSalience": words.levels.salience if "salience" in shown else None,
        "minMappingScore": words.levels.mapping_score if "mapping_score" in shown else None,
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


def _places(words: Words) -> dict[str, np.ndarray]:
    """Offsets are stored as differences, which compress well. An unjudged word scores below 0."""

    def after(starts: np.ndarray, earlier: np.ndarray, firsts: np.ndarray) -> np.ndarray:
        """Take from each start the `earlier` offset of the entry before it, within its text."""
        before = np.append(0, earlier)
        before[firsts] = 0
        return starts - before[:-1]

    texts, starts, ends = words.texts, words.column("starts"), words.column("ends")
    return {
        "sentence": after(texts.sentence_starts, texts.sentence_starts, texts.sentence_edges),
        "gap": after(starts, ends, words.firsts),
        "length": ends - starts,
        "score": arrays.rounded(words.column("scores"), SCORE_DIGITS),
    }


def _marks(layers: Sequence[Words]) -> dict[str, np.ndarray]:
    return {
        "marked": np.concatenate([words.marked for words in layers]).astype("i1"),
        "mapped": np.concatenate([words.can_be_mapped for words in layers]).astype("i1"),
        "paired": np.concatenate([words.can_be_paired for words in layers]).astype("i1"),
        "inExpression": narrowest(np.concatenate(list(map(_places_in_expressions, layers)))),
    }


def _mapping_names(layers: Sequence[Words]) -> list[list[str]]:
    """List each target and source that occur together, with the name of their mapping."""
    pairs = set()
    for words in layers:
        targets, target_of = words.coded("target_domain")
        sources, source_of = words.coded("domain_family")
        occurs = np.zeros((len(targets), len(sources)), bool)
        occurs[target_of, source_of] = True
        pairs |= {(targets[t], sources[s]) for t, s in np.argwhere(occurs).tolist()}
    return [[*pair, mapping_name(*pair)] for pair in sorted(filter(all, pairs))]


def _places_in_expressions(words: Words) -> np.ndarray:
    """1 for an expression's first word, 2 for its second, and so on. 0 for any other word."""
    starts = words.expression_starts(numbers := np.arange(len(words.tokens)))
    return np.where(starts < 0, 0, numbers - starts + 1)


def _level(threshold: float) -> int:
    return math.ceil(round(threshold * 10**SCORE_DIGITS, 6))


def _about_each_text(words: Words) -> Iterator[dict[str, Any]]:
    texts = words.texts
    sizes, sentences = words.sizes.tolist(), texts.sentence_counts.tolist()
    has = {name: texts.has(name).tolist() for name in texts.value_names}
    for n, (kind, title) in enumerate(zip(texts.kinds, _short_names(texts.names), strict=True)):
        yield {
            "name": texts.names[n],
            "title": title,
            "id": texts.checksums[n][:16],
            "lang": kind.language,
            "dir": languages.direction(kind.language),
            "threshold": _level(kind.threshold),
            "has": [name for name in kind.values if has[name][n]],
            "words": sizes[n],
            "sentences": sentences[n],
            "group": 0,
            "metadata": _cells(texts.metadata[n]),
            "text": texts.strings[n],
        }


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

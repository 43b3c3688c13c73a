"""Metaphors in 1,000 words: of each text and each group, whole and in parts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from metaphor_allennlp.detection.word_table import CONTENT_TAGS
from metaphor_allennlp.study import intervals
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.intervals import Estimate

Row = dict[str, Any]

ENOUGH_TEXTS = 5


class Count(NamedTuple):
    """`among` is all or content words. `by` is total, pos or domain_family. Arrays are by text."""

    among: str
    by: str
    category: str
    metaphors: np.ndarray
    words: np.ndarray

    def rate(self, texts: np.ndarray) -> Estimate:
        return intervals.rate(self.metaphors[texts], self.words[texts])

    @property
    def prefix(self) -> str:
        return "content_" * (self.among == "content")


def counts(corpus: Corpus) -> Iterator[Count]:
    """A part of speech is counted among its own words, and a domain family among all."""
    kinds = {"all": np.ones_like(corpus.marked)}
    tags, tag_of = corpus.coded("pos")
    if corpus.has("pos"):
        kinds["content"] = np.array([tag in CONTENT_TAGS for tag in tags])[tag_of]

    def count(among: str, by: str, category: str, chosen: np.ndarray, words: np.ndarray) -> Count:
        return Count(among, by, category, corpus.by_text(chosen & corpus.marked), words)

    totals = {among: corpus.by_text(chosen) for among, chosen in kinds.items()}
    yield from (count(among, "total", "", kinds[among], totals[among]) for among in kinds)
    for tag in sorted(filter(None, tags)):
        chosen = tag_of == tags.index(tag)
        yield count("all", "pos", tag, chosen, corpus.by_text(chosen))
    families, family_of = corpus.coded("domain_family")
    known = corpus.texts_with("domain_family")
    for among, chosen in kinds.items():
        for family in sorted(filter(None, families)):
            inside = chosen & (family_of == families.index(family))
            yield count(among, "domain_family", family, inside, totals[among] * known)


def cells(name: str, estimate: Estimate, scale: int = 1000) -> Row:
    digits = 2 if scale == 1000 else 3
    values = (None if each is None else round(scale * each, digits) + 0.0 for each in estimate)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def _summary(count: Count, texts: np.ndarray, prefix: str = "") -> Row:
    return {
        f"{prefix}words": int(count.words[texts].sum()),
        f"{prefix}metaphors": int(count.metaphors[texts].sum()),
        **cells(f"{prefix}rate", count.rate(texts)),
    }


def _difference(count: Count, texts: np.ndarray) -> Row:
    return cells("difference", intervals.difference(count.rate(texts), count.rate(~texts)))


def group_rows(corpus: Corpus, found: list[Count]) -> Iterator[Row]:
    """`difference` is the group's rate less that of all the other texts."""
    whole, *content = (count for count in found if count.by == "total")
    for number, name in enumerate(corpus.groups):
        texts = corpus.group_of_text == number
        row = {"group": name, "texts": int(texts.sum())}
        row |= _summary(whole, texts) | _difference(whole, texts)
        for count in content:
            row |= _summary(count, texts, count.prefix)
        yield row | {"note": _note(int(texts.sum()))}


def _note(texts: int) -> str:
    if texts < intervals.FEWEST_TEXTS:
        return f"too few texts for an interval or for keyness, which need {intervals.FEWEST_TEXTS}"
    return "few texts: only a great difference can show" if texts < ENOUGH_TEXTS else ""


def category_rows(corpus: Corpus, found: list[Count]) -> Iterator[Row]:
    for number, name in enumerate(corpus.groups):
        texts = corpus.group_of_text == number
        for count in found:
            row = {"group": name, "among": count.among, "by": count.by, "category": count.category}
            yield row | _summary(count, texts) | _difference(count, texts)


def text_rows(corpus: Corpus, found: list[Count]) -> Iterator[Row]:
    keys = dict.fromkeys(key for text in corpus.texts for key in text.metadata)
    for number, text in enumerate(corpus.texts):
        row: Row = {"file": text.name, "group": corpus.groups[corpus.group_of_text[number]]}
        for count in found:
            metaphors, words = int(count.metaphors[number]), int(count.words[number])
            if count.by == "total":
                row |= {f"{count.prefix}words": words, f"{count.prefix}metaphors": metaphors}
            name = f"{count.prefix}rate_{count.category}".removesuffix("_")
            row[name] = round(1000 * metaphors / words, 2) if words else None
        yield row | {f"document_{key}": text.metadata.get(key) for key in keys}

"""Stretches of a text: clusters, where metaphors are dense, and chains, which share a source."""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtrc

from metaphor_allennlp.core.marks.word_table import on_one_line
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics.intervals import Row, rounded
from metaphor_allennlp.study.statistics.items import SOURCE, Items, commonest

_PLACE = ("file", "group", "start", "end", "words", "metaphors", "checked_metaphors", "lemmas")
CLUSTER_COLUMNS = (*_PLACE, "rate", "text_rate", "sources", "passage")
CHAIN_COLUMNS = (*_PLACE, "source", "sequence", "passage")

WINDOW = 50  # Words.
_CHANCE = 0.05  # Of a cluster in a text whose metaphors fall at random, roughly.
WIDEST_GAP, FEWEST_LEMMAS = 30, 3  # Between two links of a chain, in words; and in the whole chain.


def clustered_marks(corpus: Corpus) -> np.ndarray:
    """Flag the marks that a cluster counts: those of content words, but for light ones."""
    marks = corpus.mapped
    return marks & corpus.is_content if corpus.has("is_content") else marks


def cluster_rows(corpus: Corpus) -> Iterator[Row]:
    """A cluster is a run of windows with more marks than the text's own rate makes likely."""
    counted = clustered_marks(corpus)
    for text in np.flatnonzero(corpus.sizes >= 3 * WINDOW).tolist():
        first, size = corpus.firsts[text], corpus.sizes[text]
        own = counted[first : first + size]
        in_windows = np.convolve(own, np.ones(WINDOW, int), "valid")
        chances = bdtrc(np.arange(WINDOW + 1) - 1, WINDOW, own.mean())  # Of so many marks or more.
        # Overlapping windows give about three chances for each that does not overlap.
        dense = np.flatnonzero(chances[in_windows] * 3 * size / WINDOW < _CHANCE)
        for run in _runs(dense, WINDOW):
            marks = first + run[0] + np.flatnonzero(own[run[0] : run[-1] + WINDOW])
            row = _place(corpus, marks)
            row["rate"] = rounded(1000 * len(marks) / row["words"], 1)
            row["text_rate"] = rounded(1000 * own.mean(), 1)
            row["sources"] = commonest(corpus.coded(SOURCE), marks)
            yield row | {"passage": _passage(corpus, marks)}


def chain_rows(corpus: Corpus, sources: Items | None) -> list[Row]:
    """A chain is a run of marks of one source family, such as journey, path and road."""
    if sources is None:
        return []
    lemmas, lemma_of = corpus.coded("lemma")
    # Texts are set apart, so that no chain runs from one into the next.
    places = sources.words + (WIDEST_GAP + 1) * corpus.text_of_word[sources.words]
    found = []
    for item, name in enumerate(sources.names):
        own = sources.codes == item
        breaks = np.flatnonzero(np.diff(places[own]) > WIDEST_GAP) + 1
        for marks in np.split(sources.words[own], breaks):
            if len(marks) >= FEWEST_LEMMAS and len(set(lemma_of[marks].tolist())) >= FEWEST_LEMMAS:
                sequence = ", ".join(lemmas[code] for code in lemma_of[marks].tolist())
                cells = {"source": name, "sequence": sequence, "passage": _passage(corpus, marks)}
                found.append((int(marks[0]), _place(corpus, marks) | cells))
    return [row for _, row in sorted(found, key=lambda pair: pair[0])]


def _runs(places: np.ndarray, widest_gap: int) -> list[np.ndarray]:
    return np.split(places, np.flatnonzero(np.diff(places) > widest_gap) + 1) if len(places) else []


def _offsets(corpus: Corpus, marks: np.ndarray) -> tuple[int, int, int]:
    columns, (first, last) = corpus.texts.columns, corpus.tokens[marks[[0, -1]]]
    return corpus.text_of_word[marks[0]], int(columns["starts"][first]), int(columns["ends"][last])


def _place(corpus: Corpus, marks: np.ndarray) -> Row:
    text, start, end = _offsets(corpus, marks)
    return {
        "file": corpus.texts.names[text],
        "group": corpus.groups[corpus.group_of_text[text]],
        "start": start,
        "end": end,
        "words": int(marks[-1] - marks[0] + 1),
        "metaphors": len(marks),
        "checked_metaphors": int(corpus.checked[marks].sum()),
        "lemmas": commonest(corpus.coded("lemma"), marks),
    }


def _passage(corpus: Corpus, marks: np.ndarray) -> str:
    text, start, end = _offsets(corpus, marks)
    return on_one_line(corpus.texts.strings[text][start:end])

"""Draws the words that a person is to check, and says which answers make a random sample."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from metaphor_allennlp.study.corpus import Corpus

# Neyman's allocation wants each stratum's deviation. These are for a model of which 4 marks in 5
# are right, and 1 in 30 other words is a miss. They bear on an interval's width, not on its truth.
_MARKED_DEVIATION, _UNMARKED_DEVIATION = 0.4, 0.18
_LEAST_SHARE = 0.25

# Version 1 of the study format drew lots by the whole text. A study whose labels come from such a
# sample keeps that order. The first name is version 1's own, and the second continues it.
VERSION_1, _CONTINUED, _BY_SENTENCE = "draw-", "order-", "sample-"


class Sample(NamedTuple):
    """`strata` has each group's unmarked and then its marked words, all in random order.

    `words` has the first of each, mixed so that any opening stretch is a smaller sample. `draw`
    names the strata and their order, so a larger sample with the same name includes a smaller one.
    """

    draw: str
    strata: list[np.ndarray]
    words: list[int]
    stratum_of_word: np.ndarray  # A word that was not judged is in none, and has the next number.


def as_version_1_named_it(sample: Sample) -> Sample:
    return sample._replace(draw=sample.draw.replace(_CONTINUED, VERSION_1))


def is_version_1(draw: str) -> bool:
    return draw.startswith((VERSION_1, _CONTINUED))


def sample_of(corpus: Corpus, size: int, seed: int) -> Sample:
    """Draw `size` words of each group. The files' names and order have no part in it."""
    return _drawn(corpus, corpus.marked, _lots_by_sentence(corpus, seed), size, _BY_SENTENCE)


def sample_of_version_1(corpus: Corpus, size: int, seed: int, changed: list[int]) -> Sample:
    """Draw as version 1 did. `changed` are the words to which it gave the other mark."""
    marked = corpus.marked.copy()
    marked[changed] ^= True
    return _drawn(corpus, marked, _lots_by_text(corpus, seed), size, _CONTINUED)


def _drawn(corpus: Corpus, marked: np.ndarray, lots: np.ndarray, size: int, prefix: str) -> Sample:
    count = 2 * len(corpus.groups)
    stratum_of_word = np.where(corpus.judged, 2 * corpus.group_of_word + marked, count)
    sizes = np.bincount(stratum_of_word, minlength=count + 1)[:count]
    strata = np.split(np.lexsort((lots, stratum_of_word)), np.cumsum(sizes))[:-1]
    shares = [n for a, b in sizes.reshape(-1, 2).tolist() for n in allocation(a, b, size)]
    drawn = [stratum[:share] for stratum, share in zip(strata, shares, strict=True)]
    turns = np.concatenate([(np.arange(len(w)) + lots[w]) / max(len(w), 1) for w in drawn])
    words = np.concatenate(drawn)[np.argsort(turns, kind="stable")].tolist()
    digests = sorted(hashlib.sha256(lots[stratum].tobytes()).digest() for stratum in strata)
    name = hashlib.sha256(b"".join(digests)).hexdigest()[:8]
    return Sample(prefix + name, strata, words, stratum_of_word)


def _lots_by_sentence(corpus: Corpus, seed: int) -> np.ndarray:
    """A word's lot depends on its own sentence alone, so editing a text leaves the others' lots."""
    copies: Counter[str] = Counter()
    lots = bytearray()
    for text in sorted(range(len(corpus.texts)), key=corpus.checksums.__getitem__):
        for words in _sentences(corpus, text):
            copies[key := "\0".join(words)] += 1
            entropy = f"{seed} {copies[key]} {key}".encode("utf-8", "surrogatepass")
            lots += hashlib.shake_128(entropy).digest(8 * len(words))
    by_checksum = np.argsort(np.argsort(corpus.checksums, kind="stable"))
    places = np.argsort(by_checksum[corpus.text_of_word], kind="stable")
    found = np.empty(len(places))
    found[places] = np.frombuffer(lots, "<u8") / 2.0**64
    return found


def _sentences(corpus: Corpus, text: int) -> Iterator[list[str]]:
    document, rows = corpus.texts[text], corpus.rows[text]
    words = document.words(rows)
    edges = rows.searchsorted(document.sentence_rows).tolist()
    return (words[start:end] for start, end in pairwise(edges))


def _lots_by_text(corpus: Corpus, seed: int) -> np.ndarray:
    copies: Counter[str] = Counter()
    lots = []
    for checksum, size in zip(corpus.checksums, corpus.sizes.tolist(), strict=True):
        copies[checksum] += 1
        # NumPy keeps the raw stream the same from one release to the next.
        lots.append(np.random.PCG64([seed, copies[checksum], int(checksum, 16)]).random_raw(size))
    return np.concatenate(lots) / 2.0**64


def allocation(unmarked: int, marked: int, size: int) -> tuple[int, int]:
    """How many to draw of each stratum. What one cannot supply goes to the other."""
    if unmarked + marked <= size:
        return unmarked, marked
    weight = marked * _MARKED_DEVIATION
    share = weight / (weight + unmarked * _UNMARKED_DEVIATION)
    wanted = round(size * min(max(share, _LEAST_SHARE), 1 - _LEAST_SHARE))
    of_unmarked = min(unmarked, size - min(marked, wanted))
    return of_unmarked, min(marked, size - of_unmarked)


def random_part(sample: Sample, draws: Mapping[int, str]) -> set[int]:
    """The answered words that make a random sample. `draws` has the draw of each answer.

    In each stratum, that is the unbroken run of sample answers at the start of its random order, or
    the whole stratum if every word of it was answered. Words that a reader chose, in the text or by
    sorting the sample, would bias the rate.
    """
    own_name = as_version_1_named_it(sample).draw
    # In version 1, people deleted the rows that they had not checked, and all the others counted.
    kept = {word for word in sample.words if is_version_1(own_name) and draws.get(word) == own_name}
    for stratum in sample.strata:
        answered = list(takewhile(draws.__contains__, map(int, stratum)))
        is_whole = len(answered) == len(stratum)
        kept.update(answered if is_whole else takewhile(draws.__getitem__, answered))
    return kept

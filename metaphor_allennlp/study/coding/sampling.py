"""Draws the words that a person is to check, and says which answers make a random sample."""

import hashlib
from collections.abc import Mapping
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from metaphor_allennlp.core.marks.coding import edges_of, split_by
from metaphor_allennlp.study.corpus import Corpus

# Neyman's allocation wants each stratum's deviation. These are for a model of which 4 marks in 5
# are right, and 1 in 30 other words is a miss. They bear on an interval's width, not on its truth.
_MARKED_DEVIATION, _UNMARKED_DEVIATION = 0.4, 0.18
_LEAST_SHARE = 0.25

_SENTENCES_AT_ONCE = 10_000


class Sample(NamedTuple):
    """`strata` has each group's unmarked and then its marked words, all in random order.

    `words` has the first of each, mixed so that any opening stretch is a smaller sample. `draw`
    names the strata and their order, so a larger sample with the same name includes a smaller one.
    """

    draw: str
    strata: list[np.ndarray]
    words: list[int]
    stratum_of_word: np.ndarray  # A word that was not judged is in none, and has the next number.


def sample_of(corpus: Corpus, size: int, seed: int) -> Sample:
    """Draw `size` words of each group. The files' names and order have no part in it."""
    return drawn_by(corpus, corpus.marked, _lots_by_sentence(corpus, seed), size, "sample-")


def drawn_by(corpus: Corpus, marked: np.ndarray, lots: np.ndarray, size: int, name: str) -> Sample:
    """Order each stratum by its words' `lots`, from 0 to 1. The draw's name begins with `name`."""
    count = 2 * len(corpus.groups)
    of_text = (2 * corpus.group_of_text).astype(np.min_scalar_type(count))
    stratum_of_word = np.where(corpus.judged, np.repeat(of_text, corpus.sizes) + marked, count)
    strata = split_by(stratum_of_word, count + 1)[:count]
    strata = [stratum[np.argsort(lots[stratum])] for stratum in strata]
    pairs = zip(map(len, strata[::2]), map(len, strata[1::2]), strict=True)
    shares = [share for pair in pairs for share in allocation(*pair, size)]
    drawn = [stratum[:share] for stratum, share in zip(strata, shares, strict=True)]
    turns = np.concatenate([(np.arange(len(w)) + lots[w]) / max(len(w), 1) for w in drawn])
    words = np.concatenate(drawn)[np.argsort(turns, kind="stable")].tolist()
    digests = sorted(hashlib.sha256(lots[stratum]).digest() for stratum in strata)
    return Sample(
        name + hashlib.sha256(b"".join(digests)).hexdigest()[:8], strata, words, stratum_of_word
    )


def _lots_by_sentence(corpus: Corpus, seed: int) -> np.ndarray:
    """A word's lot depends on its own sentence alone, so editing a text leaves the others' lots.

    The copies of a sentence are numbered in the order of their texts' checksums.
    """
    firsts, sizes = corpus.sentence_edges[:-1], np.diff(corpus.sentence_edges)
    ranks = np.argsort(np.argsort(corpus.texts.checksums, kind="stable"))
    order = np.argsort(ranks[corpus.text_of_word[firsts]], kind="stable")
    copies: dict[int, int] = {}
    lots = np.empty(len(corpus.marked))
    for sentences in np.array_split(order, 1 + len(order) // _SENTENCES_AT_ONCE):
        edges = edges_of(sizes[sentences])
        places = np.repeat(firsts[sentences] - edges[:-1], sizes[sentences]) + np.arange(edges[-1])
        words, digests = corpus.texts.words(corpus.tokens[places]), []
        for start, end in pairwise(edges.tolist()):
            key = "\0".join(words[start:end])
            copy = copies[hash(key)] = copies.get(hash(key), 0) + 1
            entropy = f"{seed} {copy} {key}".encode("utf-8", "surrogatepass")
            digests.append(hashlib.shake_128(entropy).digest(8 * (end - start)))
        lots[places] = np.frombuffer(b"".join(digests), "<u8") / 2.0**64
    return lots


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
    kept: set[int] = set()
    for stratum in sample.strata:
        answered = list(takewhile(draws.__contains__, map(int, stratum)))
        is_whole = len(answered) == len(stratum)
        kept.update(answered if is_whole else takewhile(draws.__getitem__, answered))
    return kept

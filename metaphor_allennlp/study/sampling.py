"""Draws the words that a person is to check."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from metaphor_allennlp.study.corpus import Corpus

# Neyman's allocation wants each stratum's deviation. These are for a model of which 4 marks in 5
# are right, and 1 in 30 other words is a miss. They bear on an interval's width, not on its truth.
_MARKED_DEVIATION, _UNMARKED_DEVIATION = 0.4, 0.18
_LEAST_SHARE = 0.25


class Sample(NamedTuple):
    """`strata` has each group's unmarked and then its marked words, all in random order.

    `words` has the first of each, mixed so that any opening stretch is a smaller sample. `draw`
    names the strata and their order, so a larger sample with the same name includes a smaller one.
    """

    draw: str
    strata: list[np.ndarray]
    words: list[int]


def sample_of(corpus: Corpus, size: int, seed: int) -> Sample:
    """`size` words of each group. Neither the files' names nor their order has a part in it."""
    lots = np.concatenate(list(_lots(corpus, seed)))
    counts = corpus.by_stratum()
    strata = np.split(np.lexsort((lots, corpus.stratum_of_word)), np.cumsum(counts))[:-1]
    shares = [n for unmarked, marked in counts.tolist() for n in allocation(unmarked, marked, size)]
    turns = [
        ((rank + lots[word]) / share, int(word))
        for stratum, share in zip(strata, shares, strict=True)
        for rank, word in enumerate(stratum[:share])
    ]
    digests = sorted(hashlib.sha256(lots[stratum].tobytes()).digest() for stratum in strata)
    draw = hashlib.sha256(b"".join(digests)).hexdigest()[:8]
    return Sample(f"draw-{draw}", strata, [word for _, word in sorted(turns)])


def _lots(corpus: Corpus, seed: int) -> Iterator[np.ndarray]:
    copies: Counter[str] = Counter()
    for text in corpus.texts:
        copies[text.checksum] += 1
        entropy = [seed, copies[text.checksum], int(text.checksum, 16)]
        # NumPy keeps the raw stream the same from one release to the next.
        yield np.random.PCG64(entropy).random_raw(len(text)) / 2.0**64


def allocation(unmarked: int, marked: int, size: int) -> tuple[int, int]:
    """How many to draw of each. What one stratum cannot supply goes to the other."""
    if unmarked + marked <= size:
        return unmarked, marked
    weight = marked * _MARKED_DEVIATION
    share = weight / (weight + unmarked * _UNMARKED_DEVIATION)
    wanted = round(size * min(max(share, _LEAST_SHARE), 1 - _LEAST_SHARE))
    of_unmarked = min(unmarked, size - min(marked, wanted))
    return of_unmarked, min(marked, size - of_unmarked)

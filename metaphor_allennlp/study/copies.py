"""Finds the words that a text has from an earlier one: reposts, wire stories, boilerplate."""

import numpy as np

RUN = 6  # Short enough for a post that is passed on with another name before it.
_FEWEST_WORDS = 4  # A shorter sentence than a run is a copy if it is the same throughout.
_COVERED = 0.6  # Of a sentence, so that a stock phrase makes no copy and an edit hides none.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_PARTS = 4  # Runs are sorted in parts, by their first word, to save memory.


def copied_words(codes: np.ndarray, text_of: np.ndarray, sentence_edges: np.ndarray) -> np.ndarray:
    """Flag the runs of words that an earlier text has, where they make up most of a sentence.

    `codes` are equal for equal words, and `text_of` is each word's text. The sentence's other words
    are not flagged, so the answers that complete a repeated prompt still count.
    """
    covered = np.zeros(len(codes), bool)
    starts = _repeated_runs(codes, text_of)
    for shift in range(RUN):
        covered[starts + shift] = True

    firsts, sizes = sentence_edges[:-1], np.diff(sentence_edges)
    first_text: dict[bytes, int] = {}
    for sentence in np.flatnonzero((sizes >= _FEWEST_WORDS) & (sizes < RUN)):
        own = slice(*sentence_edges[sentence : sentence + 2])
        text = text_of[own.start]
        covered[own] |= first_text.setdefault(codes[own].tobytes(), text) != text
    counts = np.add.reduceat(covered, firsts, dtype=np.int32)
    return covered & np.repeat(counts >= _COVERED * sizes, sizes)


def _repeated_runs(codes: np.ndarray, text_of: np.ndarray) -> np.ndarray:
    """Give the first word of each run that an earlier text has."""
    count = max(len(codes) - RUN + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for shift in range(RUN):
        hashes += codes[shift : shift + count]
        hashes *= _MIXER
    is_in_a_text = text_of[:count] == text_of[RUN - 1 :]
    found = []
    for part in range(_PARTS):
        starts = np.flatnonzero(is_in_a_text & (codes[:count] % _PARTS == part))
        starts = starts[np.argsort(hashes[starts])]
        is_new = np.diff(hashes[starts], prepend=~hashes[starts[:1]]) != 0
        earliest = np.minimum.reduceat(text_of[starts], np.flatnonzero(is_new))
        found.append(starts[text_of[starts] != earliest[is_new.cumsum() - 1]])
    return np.concatenate(found)

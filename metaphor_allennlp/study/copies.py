"""Finds the words that a text has from an earlier one: reposts, wire stories, boilerplate."""

import numpy as np

RUN = 6  # Short enough for a post that is passed on with another name before it.
_FEWEST_WORDS = 4  # A shorter sentence than a run is a copy if it is the same throughout.
_COVERED = 0.6  # Of a sentence, so that a stock phrase makes no copy and an edit hides none.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def copied_words(codes: np.ndarray, text_of: np.ndarray, sentence_of: np.ndarray) -> np.ndarray:
    """Flag the runs of words that an earlier text has, where they make up most of a sentence.

    Each array has an entry for each word. `codes` are equal for equal words. The sentence's other
    words are not flagged, so the answers that complete a repeated prompt still count.
    """
    count = max(len(codes) - RUN + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for shift in range(RUN):
        hashes = (hashes + codes[shift : shift + count].astype(np.uint64)) * _MIXER
    starts = np.flatnonzero(text_of[:count] == text_of[RUN - 1 :])
    _, firsts, kinds = np.unique(hashes[starts], return_index=True, return_inverse=True)
    repeated = starts[text_of[starts] != text_of[starts[firsts]][kinds]]
    opened, closed = (np.bincount(repeated + n, minlength=len(codes) + 1) for n in (0, RUN))
    covered = (opened - closed).cumsum()[:-1] > 0

    sizes = np.bincount(sentence_of)
    ends = sizes.cumsum()
    first_text: dict[bytes, int] = {}
    for sentence in np.flatnonzero((sizes >= _FEWEST_WORDS) & (sizes < RUN)):
        own = slice(ends[sentence] - sizes[sentence], ends[sentence])
        text = text_of[own.start]
        covered[own] |= first_text.setdefault(codes[own].tobytes(), text) != text
    return covered & (np.bincount(sentence_of, covered) >= _COVERED * sizes)[sentence_of]

"""Finds the sentences that a text has from an earlier one: reposts, wire stories, boilerplate."""

import numpy as np

RUN = 10  # So many words in a row do not recur by chance.
_FEWEST_WORDS = 4  # A shorter text than a run is a copy if it is the same throughout.
_COVERED = (
    0.6  # Of a sentence's words, so that a stock phrase makes no copy and an edit hides none.
)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def copied_words(codes: np.ndarray, text_of: np.ndarray, sentence_of: np.ndarray) -> np.ndarray:
    """Flag the words of each sentence that is mostly made of runs from an earlier text.

    Each array has an entry for each word. `codes` are equal for equal words.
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

    sizes, seen = np.bincount(text_of), set()
    ends = sizes.cumsum()
    for text in np.flatnonzero((sizes >= _FEWEST_WORDS) & (sizes < RUN)):
        own = slice(ends[text] - sizes[text], ends[text])
        covered[own] = (content := codes[own].tobytes()) in seen
        seen.add(content)
    return (np.bincount(sentence_of, covered) >= _COVERED * np.bincount(sentence_of))[sentence_of]

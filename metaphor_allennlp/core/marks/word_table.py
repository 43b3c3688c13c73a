"""The table of words, from which `rows()` and every written table take their columns."""

from collections.abc import Iterable
from math import isnan
from typing import Any

import numpy as np

from metaphor_allennlp.core.marks.token_table import TokenTable
from metaphor_allennlp.core.safe_text import visible

WordColumns = dict[str, list[Any]]


def word_table(document: TokenTable, rows: np.ndarray, names: Iterable[str]) -> WordColumns:
    """The chosen rows, by column: each token's place and mark, and then the values in `names`.

    `sentence` is on one line, and `word_start` is where the token begins in it.
    """
    sentences, word_starts = places_in_sentences(document, rows)
    return {
        "file": [document.name] * len(rows),
        "sentence_number": (document.sentence_of_row[rows] + 1).tolist(),
        "start": document.starts[rows].tolist(),
        "end": document.ends[rows].tolist(),
        "word": document.words(rows),
        "score": [None if isnan(score) else score for score in document.scores[rows].tolist()],
        "is_metaphor": document.is_metaphor[rows].tolist(),
        "sentence": sentences,
        "word_start": word_starts,
        **{name: document.column(name, rows) for name in names},
    }


def places_in_sentences(document: TokenTable, rows: np.ndarray) -> tuple[list[str], list[int]]:
    """Each token's sentence on one line, and where in that line the token begins."""
    numbers = document.sentence_of_row[rows]
    starts = document.starts[rows] - document.sentence_starts[numbers]
    lines, places = [], []
    current, text, line = -1, "", ""
    for number, start in zip(numbers.tolist(), starts.tolist(), strict=True):
        if number != current:
            current, text = number, document.sentence_text(number)
            line = on_one_line(text)
        lines.append(line)
        # The x stands for the token, so that the space before it is kept.
        places.append(start if text.startswith(line) else len(on_one_line(text[:start] + "x")) - 1)
    return lines, places


def on_one_line(text: str) -> str:
    """Join the text's words with single spaces, and spell out its control characters."""
    return visible(" ".join(text.split()))

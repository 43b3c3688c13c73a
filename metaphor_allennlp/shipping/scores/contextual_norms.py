"""People's sensorimotor ratings of words in sentences (Trott and Bergen 2022). For scoring only."""

import csv
import io
from collections.abc import Container

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.gold import Word, scored_words
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.lexicons.norms import DIMENSIONS
from metaphor_allennlp.core.text.decoding import read_text
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import split_sentence

_RENAMED = {
    "auditory": "Hearing",
    "gustatory": "Taste",
    "haptic": "Touch",
    "interoceptive": "Interoception",
    "olfactory": "Olfaction",
    "visual": "Vision",
    "mouth": "Mouth_throat",
}
_COLUMNS = [f"{_RENAMED.get(name, name.capitalize())}.M" for name in DIMENSIONS]
_PARTS = ("contextual-norms/dev", "contextual-norms/test")


def rated_uses(data: str, normed: Container[str]) -> tuple[list[Word], list[list[float]]]:
    """The sentences that hold a `normed` word uninflected, and their 11 ratings.

    In alphabetical order, the words go by turns to `contextual-norms/dev` and to `/test`.
    """
    if data not in _PARTS:
        raise MetaphorError(f"{data}: the ratings in context are {' and '.join(_PARTS)}")
    uses = []
    for row in csv.DictReader(io.StringIO(read_text(lexicon_path("contextual-norms")))):
        words = tuple(split_sentence(row["sentence"], language_named()).forms)
        if row["word"] in words and row["word"] in normed:
            uses.append((row, Sentence(words, (Target(words.index(row["word"]), None),))))
    half = sorted({row["word"] for row, _ in uses})[_PARTS.index(data) :: 2]
    uses = [(row, sentence) for row, sentence in uses if row["word"] in half]
    ratings = [[float(row[column]) for column in _COLUMNS] for row, _ in uses]
    return scored_words([sentence for _, sentence in uses]), ratings

"""The words of a data set that are scored, in order, each with an id."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from metaphor_allennlp.core.corpora.named import listed_ids, read_sentences
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.normalising import without_mojibake


@dataclass(frozen=True, slots=True)
class Word:
    """One scored word.

    `row_number` counts the data's rows, and `sentence_number` its sentences, both from 1.
    """

    id: str
    row: Sentence
    target: Target
    row_number: int
    sentence_number: int

    @property
    def text(self) -> str:
        return self.row.words[self.target.index]


def sentence_id(word: Word) -> str:
    """Name the word's sentence, by its id in the data or else by its number."""
    return word.row.id or str(word.sentence_number)


def readable(word: str) -> str:
    """Repair a word that double encoding left with control characters, as in VUA's quotes."""
    return word if word.isprintable() else without_mojibake(word)


def read_words(data: str) -> list[Word]:
    return scored_words(read_sentences(data), listed_ids(data))


def scored_words(rows: Sequence[Sentence], ids: list[str] | None = None) -> list[Word]:
    """Ids are the shared task's where the rows name their sentences, and otherwise `row_R_N`."""
    places = [(number, row, t) for number, row in enumerate(rows, 1) for t in row.targets]
    names = ids or [f"{row.id} {target.index + 1}" for _, row, target in places]
    named = all(re.fullmatch(r"\w[\w.-]* \d+[a-z]?", row.id or "") for row in rows)
    if not named or len(set(names)) < len(names):
        names = [f"row {number} {target.index + 1}" for number, _, target in places]

    # As in `merge_targets`, a repeated target starts another copy of its sentence.
    uses: Counter[object] = Counter()
    numbers: dict[object, int] = {}
    words = []
    for name, (row_number, row, target) in zip(names, places, strict=True):
        uses[row.id, row.words, target.index] += 1
        copy = (row.id, row.words, uses[row.id, row.words, target.index])
        number = numbers.setdefault(copy, len(numbers) + 1)
        words.append(Word(name.replace(" ", "_"), row, target, row_number, number))
    return words


def checksum(words: Sequence[Word]) -> str:
    """Hash each scored word's place, spelling and label, however the file was saved."""
    content = [(word.id, word.text, word.target.label) for word in words]
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:12]

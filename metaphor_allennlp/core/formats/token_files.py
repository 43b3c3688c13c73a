"""What the readers of annotation tools' exports share."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.normalising import is_word


def token_rows(text: str) -> Iterator[list[tuple[int, list[str]]]]:
    """Yield the rows of each sentence, with their line numbers and without the comments."""
    for filled, lines in groupby(enumerate(text.split("\n"), 1), lambda n: bool(n[1].strip())):
        rows = [(n, line.split("\t")) for n, line in lines if not line.startswith("#")]
        if filled and rows:
            yield rows


def marked_or_literal(words: Sequence[str], marks: Sequence[int]) -> Sentence:
    """Label every word. As in `detect`, punctuation gets no label unless it is marked."""
    cells.check_length(len(words))
    pairs = enumerate(zip(words, marks, strict=True))
    return Sentence(tuple(words), tuple(Target(n, m) for n, (w, m) in pairs if m or is_word(w)))


def span_is_metaphor(label: str) -> bool:
    """A span on a layer of metaphors is one, whatever its type, unless its label says literal."""
    return cells.label_or_none(label) != 0

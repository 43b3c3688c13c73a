"""Gordon et al.'s corpus: a sentence a row, with a metaphor and the words that it is about."""

import csv
import io
from pathlib import Path

from metaphor_allennlp.core.corpora.lcc import split_words
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.decoding import read_text

# The corpus has few topics, so it is split by them. The other concepts are for training.
_HELD_OUT = {"Wealth": "dev", "Elections": "dev", "Democracy": "test", "Poverty": "test"}
_SMALL_WORDS = {"a", "an", "the", "in", "into", "on", "of", "to", "out", "up", "be", "is"}


def read(path: Path, part: str) -> list[Sentence]:
    """Read `train`, `dev` or `test`. A metaphor of several words is given by its first full word.

    A training row is left out if its sentence, or the last word of its topic, is held out.
    """
    parts: dict[str, list[Sentence]] = {"train": [], "dev": [], "test": []}
    for row in csv.DictReader(io.StringIO(read_text(path))):
        if sentence := _parse(row):
            parts[_HELD_OUT.get(sentence.targets[0].value("concept"), "train")].append(sentence)
    if part != "train":
        return parts[part]
    held_out = parts["dev"] + parts["test"]
    sentences, topics = {row.words for row in held_out}, set(map(topic_word, held_out))
    return [r for r in parts[part] if r.words not in sentences and topic_word(r) not in topics]


def topic_word(row: Sentence) -> str:
    return row.words[row.targets[0].value("topic")[-1]].lower()


def _parse(row: dict[str, str]) -> Sentence | None:
    """Return None if the sentence does not hold both phrases as they are spelt."""
    words = split_words([row["Sentence"]])
    lowered = [word.lower() for word in words]
    sources, topics = (_places(lowered, row[key]) for key in ("Source LM", "Target LM"))
    pairs = [(s, t) for s in sources for t in topics if set(s).isdisjoint(t)]
    if not pairs:
        return None
    source, topic = min(pairs, key=lambda pair: abs(pair[0].start - pair[1].start))
    index = next((place for place in source if lowered[place] not in _SMALL_WORDS), source[0])
    values = {"topic": topic, "concept": row["Target CM"].split("/")[0]}
    return Sentence(words, (Target(index, 1, values=values),))


def _places(words: list[str], phrase: str) -> list[range]:
    wanted = list(split_words([phrase.lower()]))
    spans = (range(start, start + len(wanted)) for start in range(len(words)))
    return [span for span in spans if wanted and words[span.start : span.stop] == wanted]

"""Gives each metaphor its topic, the word that it is about, and that word's target domain."""

from collections.abc import Sequence

from metaphor_allennlp.core.lexicons.targets import is_physical, target_domains
from metaphor_allennlp.detection.engines.protocol import Columns
from metaphor_allennlp.detection.sentence_words import Words

_NAMING = ("NOUN", "PROPN", "ADJ", "VERB")  # An adjective does in "economic growth".
_WITHOUT_DOMAIN = ("PRON", "DET", "NUM", None)


def topics(
    words: Words, pointers: Sequence[int | None], expressions: Sequence[tuple[int, int]]
) -> Columns:
    """`pointers` are the model's. A metaphor with no topic takes that of its expression."""
    found: list[int | None] = [None] * len(pointers)
    targets: list[str | None] = [None] * len(pointers)
    for start, end in expressions:
        members = [place for place in words.metaphors if start <= place < end]
        own = [_followed(words, pointers, place, members) for place in members]
        shared = next((each for each in own if each is not None), None)
        for place, each in zip(members, own, strict=True):
            found[place] = topic = shared if each is None else each
            if topic is not None and words.tags[topic] in _NAMING:
                targets[place] = target_domains().get(words.lemmas[topic])
    return {"topic": found, "target_domain": targets}


def _followed(
    words: Words, pointers: Sequence[int | None], place: int, members: list[int]
) -> int | None:
    """Pass over words that belong to a source themselves: in "the storms of war rage", to "war"."""
    seen = {place}
    while (topic := pointers[place]) is not None and topic not in seen:
        if topic not in members and not (words.marks[topic] and is_physical(words.lemmas[topic])):
            return topic if words.tags[topic] in (*_NAMING, *_WITHOUT_DOMAIN) else None
        seen.add(place := topic)
    return None

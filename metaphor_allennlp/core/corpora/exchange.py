"""Recognises what an annotation tool exported, and reads it."""

from metaphor_allennlp.core.formats import conllu, label_studio, webanno
from metaphor_allennlp.core.labels.sentence import Sentence


def parse(text: str, source: object) -> list[Sentence] | None:
    """None if the text is in some other format."""
    for reader in (webanno, label_studio, conllu):
        if reader.recognises(text):
            return reader.parse(text, source)
    return None

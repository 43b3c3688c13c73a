"""Picks words by their part of speech, with a spaCy pipeline that the user has installed."""

from collections.abc import Iterable

import spacy
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from metaphor_allennlp.errors import MetaphorError


class PosFilter:
    def __init__(self, tags: Iterable[str], spacy_model: str) -> None:
        names = tags.replace(",", " ").split() if isinstance(tags, str) else tags
        self._tags = {name.upper() for name in names}
        known = sorted(set(IDS) - {"", "EOL", "SPACE", "CONJ"})
        if not self._tags or not self._tags <= set(known):
            wrong = ", ".join(sorted(self._tags - set(known))) or "nothing"
            raise MetaphorError(f"{wrong}: not a part of speech; choose from {', '.join(known)}")
        try:
            self._nlp = spacy.load(spacy_model, exclude=["parser", "ner", "lemmatizer"])
        except OSError as error:
            raise MetaphorError(
                f"choosing parts of speech needs the spaCy pipeline {spacy_model}, which is not "
                "installed; get one with `python -m spacy download en_core_web_sm`"
            ) from error
        if not self._nlp("It flows.").has_annotation("POS"):
            raise MetaphorError(f"the spaCy pipeline {spacy_model} gives no parts of speech")

    def __call__(self, words: list[str]) -> list[bool]:
        with self._nlp.vocab.memory_zone():
            doc = self._nlp(Doc(self._nlp.vocab, [word or " " for word in words]))
            return [token.pos_ in self._tags for token in doc]

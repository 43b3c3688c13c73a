"""The Universal tags, and a spaCy pipeline that gives them where the model does not."""

from collections.abc import Iterable

from metaphor_allennlp.core.errors import MetaphorError

USUAL_PIPELINE = "en_core_web_sm"

_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


def parse_tags(tags: Iterable[str]) -> frozenset[str]:
    names = tags.replace(",", " ").split() if isinstance(tags, str) else tags
    chosen, known = frozenset(name.upper() for name in names), _TAGS.split()
    if not chosen or not chosen <= set(known):
        wrong = ", ".join(sorted(chosen - set(known))) or "nothing"
        raise MetaphorError(f"{wrong}: not a part of speech; choose from {', '.join(known)}")
    return chosen


class SpacyTagger:
    def __init__(self, spacy_model: str) -> None:
        import spacy  # It imports torch, wherever that is installed.

        try:
            self._nlp = spacy.load(spacy_model, exclude=["parser", "ner", "lemmatizer"])
        except OSError as error:
            raise MetaphorError(
                f"choosing parts of speech needs the spaCy pipeline {spacy_model}, which is not "
                f"installed; get one with `python -m spacy download {USUAL_PIPELINE}`, or give "
                "that of another language as --spacy-model"
            ) from error
        if not self._nlp("It flows.").has_annotation("POS"):
            raise MetaphorError(f"the spaCy pipeline {spacy_model} gives no parts of speech")

    def __call__(self, words: list[str]) -> list[str]:
        from spacy.tokens import Doc

        with self._nlp.vocab.memory_zone():
            doc = self._nlp(Doc(self._nlp.vocab, [word or " " for word in words]))
            return [token.pos_ for token in doc]

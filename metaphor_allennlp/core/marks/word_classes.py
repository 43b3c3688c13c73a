"""The one definition of a content word."""

from collections.abc import Sequence

from metaphor_allennlp.core.text.languages import Language


def content_words(
    forms: Sequence[str], tags: Sequence[str | None], language: Language
) -> list[bool]:
    """Flag nouns, lexical verbs, adjectives and adverbs.

    Auxiliaries, particles and pronouns are excluded by form, since taggers call them verbs,
    adverbs, adjectives or nouns.
    """
    return [_is_content(form.lower(), tag, language) for form, tag in zip(forms, tags, strict=True)]


def _is_content(form: str, tag: str | None, language: Language) -> bool:
    if form in language.pronouns:
        return tag == "PROPN"  # As in "the WHO".
    if tag == "NOUN":
        return True
    if form in language.auxiliaries:
        return False
    if tag in ("ADV", None):
        return form not in language.particles
    return tag in ("ADJ", "PROPN", "VERB")

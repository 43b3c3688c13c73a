"""What is said of a word beside its score. `detect`, `predict` and the Python API all ask here."""

from typing import NamedTuple

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.engines.capabilities import Capabilities
from metaphor_allennlp.engines.protocol import Columns
from metaphor_allennlp.text.languages import Language
from metaphor_allennlp.text.segmenting import Segment
from metaphor_allennlp.text.sentences import LONGEST_WORD

EXPLAINING = ("basic", "contextual")  # They are learnt from norms of English words.
_OF_CONTENT_WORDS = ("novelty",)
_OF_SPECIFIC_WORDS = ("domain", "domain_family")
USUAL_VALUES = ("lemma", "pos", *_OF_CONTENT_WORDS, *_OF_SPECIFIC_WORDS)
_LISTS = {"lemma": "lemmas", "domain": "domains", "domain_family": "domain_families"}
_CONTENT_TAGS = ("ADJ", "NOUN", "PROPN", "VERB")


class Scheme(NamedTuple):
    name: str
    column: str
    threshold: float


def scheme_of(capabilities: Capabilities, name: str | None) -> Scheme:
    usual = next(iter(capabilities.schemes))
    name = usual if name is None else name
    if name not in capabilities.schemes:
        raise MetaphorError(
            f"this model has no scheme {name!r}; it has {', '.join(capabilities.schemes)}"
        )
    return Scheme(name, "scores" if name == usual else f"{name}_scores", capabilities.schemes[name])


def value_names(capabilities: Capabilities) -> list[str]:
    """Some are there for any model, so that the outputs of two models have the same shape."""
    return [
        name
        for name in dict.fromkeys([*USUAL_VALUES, *capabilities.values])
        if name not in EXPLAINING
    ]


def list_name(name: str) -> str:
    """The key under which a prediction lists a value."""
    return _LISTS.get(name, name)


def value_name(key: str) -> str:
    return next((name for name, listed in _LISTS.items() if listed == key), key)


def is_measured(name: str, language: Language, capabilities: Capabilities) -> bool:
    unlisted = ["en"] if name in EXPLAINING else capabilities.languages
    return language.code in capabilities.values.get(name, unlisted)


def content_words(segment: Segment, language: Language, columns: Columns) -> list[bool]:
    """Taggers call some auxiliaries verbs, and some particles adverbs."""
    tags = columns.get("pos") or [None] * len(segment.forms)
    return [
        (tag == "NOUN" or form not in language.auxiliaries)
        and (tag in _CONTENT_TAGS or tag in ("ADV", None) and form not in language.particles)
        for form, tag in zip(map(str.lower, segment.forms), tags, strict=True)
    ]


def word_values(
    segment: Segment,
    language: Language,
    columns: Columns,
    marks: list[bool],
    capabilities: Capabilities,
) -> Columns:
    """The lemmas, and the engine's `columns` but for its scores, with None for nothing to say."""
    nothing = [None] * len(marks)
    values: Columns = dict.fromkeys(value_names(capabilities), nothing)
    if language.has_lemmas:
        values["lemma"] = [
            None if end - start > LONGEST_WORD else language.lemma(form)
            for form, (start, end) in zip(segment.forms, segment.offsets, strict=True)
        ]
    content = list(map(all, zip(marks, content_words(segment, language, columns), strict=True)))
    specific = [
        kept and (lemma or "").lower() not in language.bleached
        for kept, lemma in zip(content, values["lemma"], strict=True)
    ]
    only = dict.fromkeys(_OF_CONTENT_WORDS, content) | dict.fromkeys(_OF_SPECIFIC_WORDS, specific)
    scores = {scheme_of(capabilities, name).column for name in capabilities.schemes}
    for name, column in columns.items():
        if name in scores:
            continue
        if not is_measured(name, language, capabilities):
            column = nothing
        elif name in only:
            column = [v if kept else None for v, kept in zip(column, only[name], strict=True)]
        values[name] = column
    return values

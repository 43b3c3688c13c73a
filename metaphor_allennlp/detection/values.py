"""Completes the engine's columns: adds the derived values, and empties those that do not apply."""

from collections.abc import Sequence
from itertools import compress, count
from typing import Any

from metaphor_allennlp.core.lexicons.source_lexicon import SourceLexicon, load_lexicon
from metaphor_allennlp.core.marks.columns import (
    SPAN_LAYERS,
    column_named,
    profile_names,
    usual_names,
)
from metaphor_allennlp.core.marks.word_classes import content_words
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.segmenting import Segment
from metaphor_allennlp.core.text.sentences import LONGEST_WORD
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.engines.head_decoding import CHANCE
from metaphor_allennlp.detection.engines.protocol import Columns
from metaphor_allennlp.detection.expressions import Span, expressions
from metaphor_allennlp.detection.metaphor_types import metaphor_types
from metaphor_allennlp.detection.source_choice import sources

Spans = dict[str, list[Span]]


def value_names(capabilities: Capabilities) -> list[str]:
    """The columns of this model's output, apart from the profiles that `explain` adds."""
    names = dict.fromkeys([*usual_names(), *capabilities.values])
    return [name for name in names if name not in (*profile_names(), *SPAN_LAYERS)]


def is_measured(name: str, language: Language, capabilities: Capabilities) -> bool:
    """Whether the value was checked in that language. Profiles come from English norms."""
    unlisted = ["en"] if name in profile_names() else capabilities.languages
    return language.code in capabilities.values.get(name, unlisted)


def word_values(
    segment: Segment,
    language: Language,
    columns: Columns,
    marks: Sequence[bool],
    capabilities: Capabilities,
    lexicon: SourceLexicon | None = None,
) -> tuple[Columns, Spans]:
    """Every value and every layer of spans of one sentence. `columns` has no scores.

    `lexicon` replaces the shipped source lexicon.
    """
    values: Columns = dict.fromkeys(value_names(capabilities), [None] * len(marks))
    for name, column in columns.items():
        if not name.endswith(CHANCE):
            is_known = is_measured(name, language, capabilities)
            values[name] = column if is_known else [None] * len(marks)
    spans = expressions(marks, values.pop("expression", ()))
    content = content_words(segment.forms, values["pos"], language)
    if any(values["pos"]):
        values["is_content"] = content
    if language.has_lemmas:
        values["lemma"] = [
            None if end - start > LONGEST_WORD else language.lemma(form, tag)
            for form, tag, (start, end) in zip(
                segment.forms, values["pos"], segment.offsets, strict=True
            )
        ]
    metaphors = [place for place, mark in enumerate(marks) if mark and content[place]]
    members = {"metaphors": compress(count(), marks), "content metaphors": metaphors}
    classes = {name: list(places) for name, places in members.items()}
    for name, column in values.items():
        if (places := classes.get(column_named(name).applies_to)) is not None:
            values[name] = _kept_at(places, column)
    if any(values["metaphor_type"]):
        values["metaphor_type"] = metaphor_types(values["metaphor_type"], marks)
    overruled: set[int] = set()
    if metaphors and "domain" in columns and language.is_english:
        own = lexicon or load_lexicon()
        found, overruled = sources(
            segment.forms, metaphors, values, own, capabilities.weighs_lexicon
        )
        values |= found
    if f"domain{CHANCE}" in columns and f"target_domain{CHANCE}" in columns:
        scored = [place for place in metaphors if place not in overruled]
        values["mapping_score"] = _mapping_scores(scored, values, columns)
    return values, {"expression": spans}


def _mapping_scores(places: list[int], values: Columns, columns: Columns) -> list[float | None]:
    """Multiply the chances of the source and the target, for the words that have both."""
    scores: list[float | None] = [None] * len(values["domain"])
    of_source, of_target = columns[f"domain{CHANCE}"], columns[f"target_domain{CHANCE}"]
    for place in places:
        if values["domain_family"][place] and values["target_domain"][place]:
            scores[place] = round(of_source[place] * of_target[place], 3)
    return scores


def _kept_at(places: list[int], column: Sequence[Any]) -> list[Any]:
    kept = [None] * len(column)
    for place in places:
        kept[place] = column[place]
    return kept

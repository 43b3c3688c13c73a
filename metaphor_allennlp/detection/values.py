"""Completes the engine's columns: adds the derived values, and empties those that do not apply."""

from collections.abc import Sequence
from itertools import groupby

from metaphor_allennlp.engines.capabilities import Capabilities
from metaphor_allennlp.engines.protocol import Columns
from metaphor_allennlp.marks.columns import WordClass, column_named, profile_names, usual_names
from metaphor_allennlp.marks.word_classes import content_words
from metaphor_allennlp.text.languages import Language
from metaphor_allennlp.text.segmenting import Segment
from metaphor_allennlp.text.sentences import LONGEST_WORD

Spans = dict[str, list[tuple[int, int]]]


def value_names(capabilities: Capabilities) -> list[str]:
    """The columns of this model's output, apart from the profiles that `explain` adds."""
    names = dict.fromkeys([*usual_names(), *capabilities.values])
    return [name for name in names if name not in profile_names()]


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
) -> tuple[Columns, Spans]:
    """Every value and every layer of spans of one sentence. `columns` has no scores."""
    values: Columns = dict.fromkeys(value_names(capabilities), [None] * len(marks))
    for name, column in columns.items():
        values[name] = column if is_measured(name, language, capabilities) else [None] * len(marks)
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
    classes = _word_classes(marks, content, values["lemma"], language)
    for name, column in values.items():
        if members := classes.get(column_named(name).applies_to):
            values[name] = [v if kept else None for v, kept in zip(column, members, strict=True)]
    return values, {"expression": _runs_of(marks)}


def _word_classes(
    marks: Sequence[bool], content: list[bool], lemmas: list[str | None], language: Language
) -> dict[WordClass, Sequence[bool]]:
    marked_content = [mark and is_content for mark, is_content in zip(marks, content, strict=True)]
    specific = [
        kept and (lemma or "").lower() not in language.bleached
        for kept, lemma in zip(marked_content, lemmas, strict=True)
    ]
    return {"metaphors": marks, "content metaphors": marked_content, "specific metaphors": specific}


def _runs_of(marks: Sequence[bool]) -> list[tuple[int, int]]:
    runs = (list(run) for mark, run in groupby(range(len(marks)), marks.__getitem__) if mark)
    return [(run[0], run[-1] + 1) for run in runs]

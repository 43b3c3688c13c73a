"""Puts people's decisions and their codebook in place of what the model said."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any

import numpy as np

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.lexicons.source_lexicon import family_names, load_lexicon
from metaphor_allennlp.core.marks.columns import column_named
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.marks.table_making import with_documents
from metaphor_allennlp.core.marks.text_table import TextTable
from metaphor_allennlp.core.marks.word_table import on_one_line, places_in_sentences
from metaphor_allennlp.study.coding.codebook import Codebook, plain_name
from metaphor_allennlp.study.coding.decisions import Decision
from metaphor_allennlp.study.coding.word_lists import WordList
from metaphor_allennlp.study.labels import EXPRESSION, SOURCE, TARGET, TOPIC
from metaphor_allennlp.study.settings import Settings

COLUMN_OF_CODE = {SOURCE: "domain_family", TARGET: "target_domain"}


def with_marks(text: MarkedDocument, marks: np.ndarray) -> MarkedDocument:
    """Change the marks. A word that is no longer marked loses the values of a metaphor."""
    dropped = np.flatnonzero(text.is_metaphor & ~marks).tolist()
    values = dict(text.values)
    for name in values if dropped else ():
        if column_named(name).applies_to != "words":
            values[name] = list(values[name])
            for row in dropped:
                values[name][row] = None
    running = np.append(0, marks.cumsum())
    spans = {k: s[running[s[:, 1]] > running[s[:, 0]]] for k, s in text.spans.items()}
    return replace(text, is_metaphor=marks, values=values, spans=spans)


class Recoder:
    """A code takes the spelling that its value already has: `War` becomes the model's `war`."""

    def __init__(self, texts: TextTable, book: Codebook, settings: Settings) -> None:
        self._book, self._settings = book, settings
        known: dict[str, Iterable[str]] = {
            SOURCE: [*family_names(), *book.renamed.get(SOURCE, {}).values()],
            TARGET: [*filter(None, texts.values_of("target_domain")), *book.own_targets],
            **book.categories,
        }
        self._spellings = {(n, v.casefold()): v for n, values in known.items() for v in values}
        self._with_novelty = texts.languages_with("novelty")
        listed = texts.values_of("lemma") if book.codes or book.targets else ()
        lemmas = {each.lower() for each in listed if each}
        self._marked_words = WordList((re.sub(" [A-Z]+$", "", key) for key in book.codes), lemmas)
        self._topic_words = WordList(book.targets, lemmas)
        self._unused = {*book.codes, *book.targets} - book.renamed.get(TARGET, {}).keys()
        if book.renamed.get(SOURCE):
            _refuse_unknown_sources(book, texts)

    def __call__(self, text: MarkedDocument, decisions: Mapping[int, Decision]) -> MarkedDocument:
        """Apply the study's options, people's labels, the codebook, and then people's own codes.

        `decisions` are by row.
        """
        if (level := self._settings.min_novelty) is not None:
            if text.language not in self._with_novelty:
                raise MetaphorError(f"{text.name}: its marks have no novelty for --min-novelty")
            text = _novel_only(text, level)
        if decisions:
            marks = text.is_metaphor.copy()
            for row, decision in decisions.items():
                marks[row] = marks[row] if decision.label is None else decision.label
            added = np.flatnonzero(marks & ~text.is_metaphor)
            text = self._with_codes(with_marks(text, marks), _from_lexicon(text, added))
        text = self._renamed(text)
        topics = {row: {TOPIC: d.codes[TOPIC]} for row, d in decisions.items() if TOPIC in d.codes}
        codes = self._from_codebook(self._with_codes(text, topics) if topics else text)
        for row, decision in decisions.items():
            if text.is_metaphor[row]:
                codes[row] = codes.get(row, {}) | decision.codes
        text = self._with_codes(text, codes) if codes else text
        levels = {row: 1.0 for row, each in decisions.items() if each.codes.keys() & COLUMN_OF_CODE}
        levels |= {row: e.salience for row, e in decisions.items() if e.salience is not None}
        return _with_salience(text, levels)

    def all_of(self, texts: TextTable) -> TextTable:
        """Apply the study's options and the codebook to every text."""
        book, settings = self._book, self._settings
        has_options = settings.min_novelty is not None or settings.source_level == "domain"
        if not (has_options or book.codes or book.targets or any(book.renamed.values())):
            return texts
        return with_documents(texts, ((run, self(texts.joined(run), {})) for run in texts.runs()))

    def unused(self) -> list[str]:
        """List the user's words that have fitted no metaphor, and no metaphor's topic."""
        return sorted(self._unused)

    def _renamed(self, text: MarkedDocument) -> MarkedDocument:
        """Apply `--source-level`, and the user's names for whole targets and sources."""
        values, is_fine = dict(text.values), self._settings.source_level == "domain"
        targets, sources = (self._book.renamed.get(code, {}) for code in (TARGET, SOURCE))

        @cache
        def source(domain: str | None, family: str | None) -> str | None:
            fine = plain_name(domain or family or "")
            usual = fine if is_fine and fine else family
            return sources.get(fine) or sources.get(plain_name(family or "")) or usual

        if targets and "target_domain" in values:
            values["target_domain"] = [targets.get(e, e) for e in values["target_domain"]]
        if (sources or is_fine) and "domain_family" in values:
            values["domain_family"] = list(
                map(source, text.column("domain"), values["domain_family"])
            )
        return replace(text, values=values) if targets or sources or is_fine else text

    def _from_codebook(self, text: MarkedDocument) -> dict[int, dict[str, str]]:
        book, found = self._book, {}
        if not (book.codes or book.targets):
            return {}
        rows = np.flatnonzero(text.is_metaphor)
        of_topics = self._topic_words.at(text, text.rows_pointed_at("topic", rows))
        columns = (self._marked_words.at(text, rows), text.column("pos", rows), of_topics)
        for row, own, tag, topics in zip(rows.tolist(), *columns, strict=True):
            keys = [
                key for each in own[::-1] for key in (each, f"{each} {tag}") if key in book.codes
            ]
            self._unused -= {*keys, *topics}
            codes = {TARGET: book.targets[topics[0]]} if topics else {}
            for key in keys:
                codes |= book.codes[key]
            if codes:
                found[row] = codes
        return found

    def _with_codes(self, text: MarkedDocument, codes: dict[int, dict[str, str]]) -> MarkedDocument:
        changed: dict[str, list[Any]] = {}

        def put(name: str, row: int, value: str | None) -> None:
            if name not in changed:
                changed[name] = text.column(name)
            changed[name][row] = value

        families, is_scored = text.column("domain_family"), text.has("mapping_score")
        spans = text.spans.get(EXPRESSION, np.empty((0, 2), int)).tolist()
        for row, own in codes.items():
            for name, code in own.items():
                if name == EXPRESSION:
                    spans = _with_span(spans, _expression_rows(text, row, code))
                    continue
                if name == TOPIC:
                    topics = changed.setdefault(
                        TOPIC, list(text.values.get(TOPIC) or [None] * len(families))
                    )
                    topics[row] = _index_near(text, row, code)
                    continue
                value = self._spellings.setdefault((name, code.casefold()), code) or None
                if name == SOURCE and value != families[row] and "domain" not in own:
                    put("domain", row, value and value.upper())
                if is_scored and name in COLUMN_OF_CODE:  # That score was for the model's pair.
                    put("mapping_score", row, None)
                put(COLUMN_OF_CODE.get(name, name), row, value)
        layers = {**text.spans, EXPRESSION: np.array(spans, int).reshape(-1, 2)}
        return replace(text, values={**text.values, **changed}, spans=layers)


def _novel_only(text: MarkedDocument, level: float) -> MarkedDocument:
    """Leave the marks under a novelty unjudged, as `detect --min-novelty` does."""
    if level < (saved := text.selection.get("min_novelty", level)):
        raise MetaphorError(f"{text.name}: its saved marks lack those under a novelty of {saved:g}")
    dropped = text.is_metaphor & ~(np.array(text.column("novelty"), float) >= level)
    return replace(
        with_marks(text, text.is_metaphor & ~dropped),
        scores=np.where(dropped, np.nan, text.scores),
        selection={**text.selection, "min_novelty": level},
    )


def _with_salience(text: MarkedDocument, levels: dict[int, float]) -> MarkedDocument:
    """Set the salience of some marks, by their rows. One that a person has coded counts."""
    if not (levels and text.has("salience")):
        return text
    salience = text.column("salience")
    for row, level in levels.items():
        salience[row] = level if text.is_metaphor[row] else None
    return replace(text, values={**text.values, "salience": salience})


def _refuse_unknown_sources(book: Codebook, texts: TextTable) -> None:
    found = texts.values_of("domain_family")
    known = list(map(plain_name, [*family_names(), *domains.families(), *found]))
    for name in sorted(book.renamed[SOURCE].keys() - set(known)):
        hint = "".join(f"; did you mean {each}?" for each in get_close_matches(name, known, 1))
        raise MetaphorError(f"--source: {name!r} is no source family or domain{hint}")


def _from_lexicon(text: MarkedDocument, rows: np.ndarray) -> dict[int, dict[str, str]]:
    """The sources of words that a person has marked, and of which the model said nothing."""
    if not (len(rows) and text.language == "en" and text.has("domain_family")):
        return {}
    found = {}
    values = (text.column(name, rows) for name in ("is_content", "lemma", "pos"))
    for row, form, is_content, lemma, tag in zip(
        rows.tolist(), text.words(rows), *values, strict=True
    ):
        for sense in load_lexicon().senses(form, lemma, tag)[:1] if is_content else ():
            found[row] = {SOURCE: sense.family, "domain": sense.domain or ""}
            found[row]["basic_meaning"] = sense.basic_meaning or ""
    return found


def _expression_rows(text: MarkedDocument, row: int, words: str) -> list[int]:
    """The rows of the occurrence of `words` that covers the word, or else the word's own row."""
    number = text.sentence_of_row[row]
    rows = np.arange(*text.sentence_rows[number : number + 2])
    sentences, places = places_in_sentences(text, rows)
    wanted, own = on_one_line(words).lower(), places[row - rows[0]]
    for first, place in zip(rows.tolist(), places, strict=True):
        if place <= own < place + len(wanted) and sentences[0][place:].lower().startswith(wanted):
            return [first, int(rows[0] + np.searchsorted(places, place + len(wanted)))]
    return [row, row + 1]


def _index_near(text: MarkedDocument, row: int, phrase: str) -> int | None:
    """Find the index, in a row's sentence, of the nearest occurrence of a phrase's last word."""
    first, end = text.sentence_rows[text.sentence_of_row[row] :][:2].tolist()
    words, wanted = text.words(slice(first, end)), phrase.casefold().split()[-1:]
    places = [place for place, word in enumerate(words) if word.casefold() in wanted]
    return min(places, key=lambda place: abs(first + place - row), default=None)


def _with_span(spans: list[list[int]], new: list[int]) -> list[list[int]]:
    return sorted([*(span for span in spans if span[1] <= new[0] or span[0] >= new[1]), new])

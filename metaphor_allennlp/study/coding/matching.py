"""Finds the word that a label is for, though its text may have been edited since."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from metaphor_allennlp.core.labels.coders import AGREED, coder_key
from metaphor_allennlp.core.marks.word_table import on_one_line, places_in_sentences
from metaphor_allennlp.detection.language_choice import file_of
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.labels import Label
from metaphor_allennlp.study.names import Names


class NoSuchWordError(LookupError):
    """Says why a label fits no word."""


@dataclass(frozen=True)
class Labels:
    """`by_word` has each coder's latest label for each word. A label that fits no word is among the
    `unmatched`, with the reason. Withdrawn labels are in neither."""

    by_word: dict[int, dict[str, Label]]
    unmatched: list[tuple[Label, str]]

    @property
    def coders(self) -> list[str]:
        return sorted({coder for own in self.by_word.values() for coder in own})


class WordFinder:
    """Goes from a label to its word's number, and back."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._sentences = cache(self._sentences_of)

    @cached_property
    def texts_named(self) -> Callable[[str], list[int]]:
        return cache(Names(self.corpus.texts.names).find)

    @cached_property
    def parts_named(self) -> Callable[[str], list[int]]:
        """Gives the parts of a file, such as its speakers. It may once have been one text."""
        parts: dict[str, list[int]] = defaultdict(list)
        for number, name in enumerate(self.corpus.texts.names):
            if file_of(name) != name:
                parts[file_of(name)].append(number)
        files, texts = Names(list(parts)), list(parts.values())
        return cache(lambda file: [text for each in files.find(file) for text in texts[each]])

    def _sentences_of(self, text: int) -> dict[str, list[int]]:
        document, found = self.corpus.texts[text], defaultdict(list)
        for number in range(len(document.sentence_starts)):
            found[on_one_line(document.sentence_text(number))].append(number)
        return dict(found)

    def place(self, word: int) -> dict[str, Any]:
        """The fields of a `Label` that name the word."""
        text, row = self.corpus.locate(word)
        document, rows = self.corpus.texts[text], np.array([row])
        (sentence,), (word_start,) = places_in_sentences(document, rows)
        return {
            "file": document.name,
            "sentence": sentence,
            "word_start": word_start,
            "word": on_one_line(document.words(rows)[0]),
            "occurrence": self._sentences(text)[sentence].index(document.sentence_of_row[row]),
            "start": int(document.starts[row]),
        }

    def find(self, label: Label) -> int:
        """Find a label's word by its sentence, or raise NoSuchWordError.

        The text that it names is tried first. If that file is gone, or is a table whose rows may
        have new numbers, any one text with that sentence will do.
        """
        named = self.texts_named(label.file)
        texts = named if len(named) == 1 else self.parts_named(label.file)
        found = self._words_in(texts, label)[:1]
        if not found and len(named) == 1 and (row := self._by_offset(named[0], label)) is not None:
            found = self._words_at({named[0]: row})
        if not found and (not texts or file_of(label.file) != label.file):
            found = self._words_in(self.texts_with(label.sentence), label)
        if len(found) > 1:
            base = PurePosixPath(file_of(label.file.replace("\\", "/"))).name
            names = (self.corpus.texts.names[self.corpus.locate(word)[0]] for word in found)
            found = [
                w for w, name in zip(found, names, strict=True) if file_of(name).endswith(base)
            ]
            if len(found) != 1:
                raise NoSuchWordError("its text has moved, and several texts have its sentence")
        if not found:
            raise NoSuchWordError(
                "its sentence has changed" if texts else "its text is not in this study"
            )
        return found[0]

    def texts_with(self, sentence: str) -> list[int]:
        return self._having.get(sentence) or self._having.get(sentence.removeprefix("'"), [])

    @cached_property
    def _having(self) -> dict[str, list[int]]:
        """List the texts that have each sentence."""
        found = defaultdict(list)
        for text in range(len(self.corpus.texts)):
            for sentence in self._sentences(text):
                found[sentence].append(text)
        return found

    def _words_in(self, texts: list[int], label: Label) -> list[int]:
        return self._words_at({text: self._by_sentence(text, label) for text in texts})

    def _words_at(self, rows: dict[int, int | None]) -> list[int]:
        return [
            self.corpus.word_at(text, row)
            for text, row in rows.items()
            if row is not None and self.corpus.texts[text].is_word[row]
        ]

    def _by_sentence(self, text: int, label: Label) -> int | None:
        document, sentences = self.corpus.texts[text], self._sentences(text)
        unescaped = label.sentence.removeprefix("'")  # As a table has a sentence like a formula.
        numbers = sentences.get(label.sentence) or sentences.get(unescaped) or []
        if label.occurrence is not None:
            numbers = numbers[label.occurrence : label.occurrence + 1]
        elif len(numbers) > 1:
            offset = (label.start or 0) - (label.word_start or 0)
            numbers = [numbers[np.abs(document.sentence_starts[numbers] - offset).argmin()]]
        if not numbers:
            return None
        rows = np.arange(*document.sentence_rows[numbers[0] : numbers[0] + 2])
        places = zip(rows.tolist(), places_in_sentences(document, rows)[1], strict=True)
        row = next((row for row, place in places if place == label.word_start), None)
        return row if row is not None and self._may_be(label.word, text, row) else None

    def _by_offset(self, text: int, label: Label) -> int | None:
        """For a row with no sentence, or with one whose accents a spreadsheet has spoiled."""
        document = self.corpus.texts[text]
        row = int(document.starts.searchsorted(label.start or 0))
        if row == len(document.starts) or document.starts[row] != label.start:
            return None
        sentence = on_one_line(document.sentence_text(document.sentence_of_row[row]))
        is_spoiled = not sentence.isascii() and _skeleton(sentence) == _skeleton(label.sentence)
        has_no_place = not label.sentence or label.word_start is None
        return row if (has_no_place or is_spoiled) and self._may_be(label.word, text, row) else None

    def _may_be(self, cell: str, text: int, row: int) -> bool:
        """A spreadsheet rewrites numbers, dates and "true", and may spoil what is not ASCII."""
        word = self.corpus.texts[text].words(np.array([row]))[0].lower()
        is_safe = re.fullmatch("[a-z]+", word) and word not in ("true", "false")
        return not (cell and is_safe) or cell.lower() == word

    def match(self, labels: Iterable[Label]) -> Labels:
        """Give each word its coders' latest labels. One with no time is earlier than any."""
        by_word: dict[int, dict[str, Label]] = defaultdict(dict)
        unmatched: dict[tuple, tuple[Label, str]] = {}
        spellings = {AGREED: AGREED}
        for label in sorted(labels, key=lambda each: each.time):
            label = replace(label, coder=spellings.setdefault(coder_key(label.coder), label.coder))
            try:
                word = self.find(label)
            except NoSuchWordError as error:
                place = (label.file, label.sentence, label.word_start, label.occurrence)
                offset = label.start if label.occurrence is None else None
                unmatched[label.coder, *place, offset] = label, str(error)
                continue
            earlier = by_word[word].get(label.coder)
            # A word that was asked in the sample stays in it, whatever is said of it later.
            draw = label.draw or (earlier.draw if earlier else "")
            by_word[word][label.coder] = replace(label, draw=draw)
        kept = {
            word: {coder: each for coder, each in own.items() if each.label is not None}
            for word, own in sorted(by_word.items())
        }
        lost = [pair for pair in unmatched.values() if pair[0].label is not None]
        return Labels({word: own for word, own in kept.items() if own}, lost)


def _skeleton(sentence: str) -> str:
    return re.sub("[^A-Za-z0-9]", "", sentence)

"""Splits raw text of any length into sentences and tokens, as the training corpora are split."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.normalising import plain_text, sentence_case
from metaphor_allennlp.core.text.passages import lines_of, passage_openings
from metaphor_allennlp.core.text.sentences import Token, sentences_of, token, tokens_of

_CHUNK = 8_000  # A long passage is split each time that so many more characters have come.
_CONTEXT = 6  # Words that the model sees on each side of a cut in text that runs on.
_MOST_HELD = 20_000  # Characters, of a text with few spaces or few words.


@dataclass(frozen=True)
class Segment:
    """A sentence and the white space after it, so a document's segments join to give it back."""

    start: int
    text: str
    offsets: list[tuple[int, int]]  # Of each word, in the document.
    forms: list[str]  # Each word as the model reads it.
    judged: list[bool]
    runs_on: bool = False  # Into the next segment, from which no full stop parts it.

    @property
    def words(self) -> list[str]:
        return [self.text[start - self.start : end - self.start] for start, end in self.offsets]


def split_text(chunks: Iterable[str], language: Language) -> Iterator[Segment]:
    """The sentences of the text that the chunks make up. Where the chunks end does not matter."""
    waiting, start, due = "", 0, _CHUNK
    for line, opens in passage_openings(chunks, language):
        if opens and waiting.strip():
            indent = len(line) - len(line.lstrip())
            yield from _sentences(waiting + line[:indent], start, language)
            waiting, line, start, due = "", line[indent:], start + len(waiting) + indent, _CHUNK
        waiting += line
        if len(waiting) >= due:
            segments = _sentences(waiting, start, language)
            # Text still to come could change the last sentences, so those wait if they may.
            whole = segments[:-4]
            if not whole and len(waiting) > _MOST_HELD:
                whole = segments[:-1] or segments
            yield from whole
            done = sum(len(segment.text) for segment in whole)
            waiting, start = waiting[done:], start + done
            due = len(waiting) + _CHUNK
    yield from _sentences(waiting, start, language)


def in_context(segments: Iterable[Segment]) -> Iterator[tuple[Segment, list[str], int]]:
    """Each segment, the words that the model is to read for it, and where its own begin."""
    before: list[str] = []
    held = None
    for segment in segments:
        if held:
            yield held, [*before, *held.forms, *segment.forms[:_CONTEXT]], len(before)
        before = held.forms[-_CONTEXT:] if held else []
        held = segment if segment.runs_on else None
        if not held:
            yield segment, [*before, *segment.forms], len(before)


def split_lines(chunks: Iterable[str], language: Language) -> Iterator[Segment]:
    """Read pretokenised text: one sentence a line, with spaces between its tokens."""
    waiting, start = "", 0
    for part in lines_of(chunks):
        waiting += part
        if (ended := part.endswith(("\n", "\r"))) or len(waiting) > _MOST_HELD:
            cut = len(waiting) if ended else waiting.rfind(" ") + 1 or len(waiting)
            yield split_at_spaces(waiting[:cut], language, start)
            waiting, start = waiting[cut:], start + cut
    if waiting:
        yield split_at_spaces(waiting, language, start)


def split_sentence(text: str, language: Language) -> Segment:
    """Tokenise a text that is known to be one sentence."""
    return _segment(text, 0, 0, tokens_of(text, language), language)


def split_at_spaces(text: str, language: Language, start: int = 0) -> Segment:
    return _at_spans(text, start, [word.span() for word in re.finditer(r"\S+", text)], language)


def join_words(words: Sequence[str], language: Language) -> Segment:
    return _at_spans(" ".join(words), 0, offsets_when_joined(words), language)


def offsets_when_joined(words: Sequence[str]) -> list[tuple[int, int]]:
    """Where each word stands in `" ".join(words)`."""
    spans, start = [], 0
    for word in words:
        spans.append((start, start + len(word)))
        start += len(word) + 1
    return spans


def _at_spans(text: str, start: int, spans: list[tuple[int, int]], language: Language) -> Segment:
    tokens = [token(a, b, plain_text(text[a:b], language)[0].strip()) for a, b in spans]
    return _segment(text, start, start, tokens, language)


def _sentences(text: str, start: int, language: Language) -> list[Segment]:
    groups = list(sentences_of(tokens_of(text, language), language))
    if not groups:
        return [Segment(start, text, [], [], [])] if text else []
    cuts = pairwise([0, *(group[0].start for group, _ in groups[1:]), len(text)])
    return [
        replace(_segment(text[begin:end], start + begin, start, group, language), runs_on=runs_on)
        for (group, runs_on), (begin, end) in zip(groups, cuts, strict=True)
    ]


def _segment(text: str, start: int, shift: int, tokens: list[Token], language: Language) -> Segment:
    """Make a segment of tokens whose offsets count from `shift` in the document."""
    offsets = [(shift + each.start, shift + each.end) for each in tokens]
    forms = sentence_case([each.form for each in tokens], language)
    return Segment(start, text, offsets, forms, [each.judged for each in tokens])

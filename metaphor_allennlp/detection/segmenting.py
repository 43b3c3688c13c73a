"""Cuts raw text of any length into sentences and words, as the training corpora are cut."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from spacy.pipeline import Sentencizer

from metaphor_allennlp.predictors.tokenising import english_tokenizer

_CHUNK = 8_000  # Characters that are split at a time.
_LONGEST_SENTENCE = 20_000  # Text that runs on with no full stop is cut after so many characters.
_WORDS_KEPT = 50_000  # spaCy keeps each word that it has seen, to be faster the next time.

# What people type in several ways, and the one way in which the model reads it.
_PLAIN = {
    # A new paragraph. It is looked for once in a run of spaces, not from each of them.
    r"(?<![^\S\n])(?:[^\S\n]*\n[^\S\n]*\n|\s*[\f\u2029])\s*|\r\r+\s*": "\n",
    r"(?<=\w-)[^\S\r\n]*(?:\r\n?|\n)[^\S\r\n]*(?=\w)": "",  # A line wrapped after a hyphen.
    r"\u00ad\r?\n|[\u00ad\u200b\u2060\ufeff]": "",
    r"(?<=\d)\u2013(?=\d)|[\u2010\u2011]": "-",
    r"[\u2012-\u2015]+|--+|(?<!\S)-(?!\S)": " \u2014 ",
    r"\u2026": "...",
    r"[\u2018\u2019\u201a\u201b\u02bc]|(?<=\w)[`\u00b4](?=\w)": "'",
    r"[\u201c-\u201f\u00ab\u00bb]": '"',
    r"[\ud800-\udfff]": "\ufffd",
    r"[^\S ]": " ",
}
_IRREGULAR = re.compile("|".join(f"({pattern})" for pattern in _PLAIN))
_UNBROKEN = re.compile(r"\S{200}")  # spaCy's time grows with the square of such a run.


@dataclass(frozen=True)
class Segment:
    """A sentence and the white space after it, so a document's segments join to give it back."""

    start: int
    text: str
    offsets: list[tuple[int, int]]  # Of each word, in the document.
    forms: list[str]  # Each word as the model reads it.


def split_text(chunks: Iterable[str]) -> Iterator[Segment]:
    """The sentences of the text that the chunks make up. Where the chunks end does not matter."""
    waiting, start = "", 0
    for chunk in chunks:
        for place in range(0, len(chunk), _CHUNK):
            waiting += chunk[place : place + _CHUNK]
            if len(waiting) < _CHUNK:
                continue
            segments = _sentences(waiting, start)
            # Text still to come could change the last sentence, and so where the one before ends.
            whole = segments[:-2] or _run_on(segments)
            yield from whole
            done = sum(len(segment.text) for segment in whole)
            waiting, start = waiting[done:], start + done
    yield from _sentences(waiting, start)


def split_lines(chunks: Iterable[str]) -> Iterator[Segment]:
    """For text that is already split: one sentence a line, with spaces between its words."""
    waiting, start = "", 0
    for chunk in chunks:
        *lines, waiting = re.split(r"(?<=\n)|(?<=\r)(?=[^\n])", waiting + chunk)
        while len(waiting) > _LONGEST_SENTENCE:
            cut = waiting.rfind(" ", 0, _LONGEST_SENTENCE) + 1 or _LONGEST_SENTENCE
            lines, waiting = [*lines, waiting[:cut]], waiting[cut:]
        for line in lines:
            yield _line(line, start)
            start += len(line)
    if waiting:
        yield _line(waiting, start)


def _line(line: str, start: int) -> Segment:
    words = list(re.finditer(r"\S+", line))
    offsets = [(start + word.start(), start + word.end()) for word in words]
    return Segment(start, line, offsets, [_form(_plain(word[0])[0].strip()) for word in words])


def _run_on(segments: list[Segment]) -> list[Segment]:
    """What to give up of one or two sentences, so that the text in hand stays bounded."""
    first = segments[0]
    if sum(len(segment.text) for segment in segments) <= _LONGEST_SENTENCE:
        return []
    if len(segments) > 1 or len(first.forms) < 2:
        return [first]
    kept = first.text[: first.offsets[-1][0] - first.start]
    return [Segment(first.start, kept, first.offsets[:-1], first.forms[:-1])]


def _sentences(text: str, start: int) -> list[Segment]:
    plain, spans = _plain(text)
    if len(english_tokenizer().vocab) > _WORDS_KEPT:
        english_tokenizer.cache_clear()
    groups = [
        [(spans[t.idx][0], spans[t.idx + len(t) - 1][1], _form(t.text)) for t in group]
        for group in _grouped(english_tokenizer()(plain))
    ]
    if not groups:
        return [Segment(start, text, [], [])] if text else []
    cuts = pairwise([0, *(group[0][0] for group in groups[1:]), len(text)])
    return [
        Segment(
            start + begin,
            text[begin:end],
            [(start + left, start + right) for left, right, _ in group],
            [form for *_, form in group],
        )
        for group, (begin, end) in zip(groups, cuts, strict=True)
    ]


def _grouped(doc: Any) -> list[list[Any]]:
    """The tokens of each sentence, without white space."""
    starts = {0, *(token.i for token in doc if "\n" in token.text)}
    for sentence in Sentencizer()(doc).sents:
        first = sentence.start
        # spaCy leaves an opening quotation mark with the sentence before.
        while first and doc[first - 1].text in "\"'([" and not doc[first - 1].whitespace_:
            first -= 1
        starts.add(first)
    runs = (doc[first:end] for first, end in pairwise([*sorted(starts), len(doc)]))
    return [words for run in runs if (words := [token for token in run if not token.is_space])]


def _plain(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with its variants made plain, and where each of its characters came from."""
    parts: list[str] = []
    spans: list[tuple[int, int]] = []
    plain_forms, done = list(_PLAIN.values()), 0
    for match in _IRREGULAR.finditer(text):
        plain = plain_forms[(match.lastindex or 0) - 1]
        parts += [text[done : match.start()], plain]
        spans += [*pairwise(range(done, match.start() + 1)), *[match.span()] * len(plain)]
        done = match.end()
    joined = "".join(parts) + text[done:]
    spans += pairwise(range(done, len(text) + 1))
    for run in reversed(list(_UNBROKEN.finditer(joined))):
        spans.insert(run.end(), spans[run.end() - 1])
    return _UNBROKEN.sub(r"\g<0> ", joined), spans


def _form(word: str) -> str:
    """Composes accents, and spells out ligatures."""
    return unicodedata.normalize("NFKC", word)

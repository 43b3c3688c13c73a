"""Tokenises a passage, and groups the tokens into sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.normalising import is_word, plain_text, plain_word
from metaphor_allennlp.core.text.sound_cues import SOUND_CUE
from metaphor_allennlp.core.text.word_rules import LONGEST_RUN

LONGEST_WORD = 100  # In characters. A longer one is not judged.
LONGEST_SENTENCE = 200  # In words and punctuation marks.

_LONGEST_CLAUSE = 50  # More words than this with no punctuation are speech, or a list.
_CLAUSE = 20
_STOPS = frozenset(
    ".!?\u0589\u061f\u06d4\u0964\u1362\u203c\u203d\u2047\u2048\u2049\u3002\uff01\uff0e\uff1f"
)
_OPEN_UNSPACED = frozenset("\u300a\u300c\u300e\u3010")
_RAISED = "\u00b9\u00b2\u00b3\u2070\u2074-\u2079"
# Footnote marks and emoji, which are split off before the language's rules see a word.
_APART = re.compile(
    rf"(?P<note>(?<=\S)(?:\[\d[\d,-]*\]|(?<=[.,;:!?])\[[a-z]\])"
    rf"|(?:(?<=[.,;:!?\"')])|(?<=[^\W\d{_RAISED}]{{3}}))[{_RAISED}]+"
    r"|(?:(?<=[.,;:!?])|(?<=[.!?][\"')]))[*\u2020\u2021\u00a7\u00b6]+|(?<=\S)[\u2020\u2021]+"
    r"|(?:(?<=[^\W\d]{2}[.!?])|(?<=[.!?][\"')])|(?<=[\"')][.!?]))\d{1,3}(?:[,-]\d{1,3})*$)"
    r"|(?<=[.!?])\[|[\U0001f000-\U0001faff]"
)
_NOT_PROSE = re.compile(rf"{SOUND_CUE.pattern}|\b(?:https?://|www\.)[!-~]+", re.IGNORECASE)


class Token(NamedTuple):
    start: int
    end: int
    form: str  # As the model reads it.
    judged: bool  # Punctuation, footnote marks, sound cues, links and overlong words are not.


def token(start: int, end: int, plain: str) -> Token:
    if len(plain) > LONGEST_WORD:
        return Token(start, end, plain[:10], False)
    return Token(start, end, plain_word(plain), is_word(plain))


def tokens_of(text: str, language: Language) -> list[Token]:
    plain, spans = plain_text(text, language)
    not_prose = {n for match in _NOT_PROSE.finditer(plain) for n in range(*match.span())}
    found = []
    for run in re.finditer(r"\S+", plain):
        place = run.start()
        for part, is_note in _parts(run[0], language):
            made = token(spans[place][0], spans[place + len(part) - 1][1], part)
            found.append(made._replace(judged=False) if is_note or place in not_prose else made)
            place += len(part)
    return found if language.is_english else list(_with_stops_parted(found))


def _with_stops_parted(tokens: list[Token]) -> Iterator[Token]:
    """Split the full stop off a year. spaCy leaves it on where "3." is an ordinal, as in German."""
    for each in tokens:
        if re.fullmatch(r"\d[\d.,]{3,}\.", each.form) and each.end - each.start == len(each.form):
            yield each._replace(end=each.end - 1, form=each.form[:-1])
            yield token(each.end - 1, each.end, ".")
        else:
            yield each


def _parts(run: str, language: Language) -> Iterator[tuple[str, bool]]:
    """Each part, and whether it is a footnote mark."""
    if len(run) > LONGEST_RUN and language.words.is_spaced:
        yield run, False
        return
    done = 0
    for apart in () if run.isalpha() else _APART.finditer(run):
        numbered = run[: apart.start()].strip("(.").lower() in language.before_numbers
        yield from ((word, False) for word in language.words.split(run[done : apart.start()]))
        yield apart[0], apart["note"] is not None and not numbered
        done = apart.end()
    yield from ((word, False) for word in language.words.split(run[done:]))


def sentences_of(tokens: list[Token], language: Language) -> Iterator[tuple[list[Token], bool]]:
    """Each sentence, and whether it was cut where the text runs on."""
    start, stop = 0, None
    for place, each in enumerate(tokens):
        if each.form in _STOPS:
            stop = place
        elif stop is not None and each.judged:
            if _ends_sentence(tokens, start, stop, place, language):
                first = _with_opening_marks(tokens, stop, place)
                yield from _bounded(tokens[start:first])
                start = first
            stop = None
    yield from _bounded(tokens[start:])


def _ends_sentence(
    tokens: list[Token], start: int, stop: int, following: int, language: Language
) -> bool:
    if not language.is_english and tokens[following].form[0].islower():
        # A quoted question, an ordinal, or an abbreviation, since only English has its own listed.
        last = tokens[max(stop - 1, start)].form
        if tokens[stop].form != "." or len(last) < 4 or last.isdigit():
            return False
    if tokens[stop].form != "." or stop == start or tokens[stop - 1].end != tokens[stop].start:
        return True
    before, after = tokens[stop - 1].form.lower(), tokens[following].form
    is_list_number = before.isdigit() and len(before) < 3 and stop == start + 1
    if before in language.before_names or is_list_number:
        return False
    if before in language.before_numbers:
        return not (any(map(str.isdigit, after)) or re.fullmatch(r"[IVX]{2,}|[ivx]+", after))
    return before not in language.abbreviations or after[0].isupper()


def _with_opening_marks(tokens: list[Token], stop: int, first: int) -> int:
    """Where a sentence begins, given the last full stop and the sentence's first word.

    Of the marks between the two, those after the first space belong to the new sentence, if they
    touch its first word or are no closing marks.
    """
    if tokens[first - 1].form in _OPEN_UNSPACED:
        return first - 1
    gaps = [n for n in range(stop + 1, first + 1) if tokens[n - 1].end < tokens[n].start]
    opening = (n for n in gaps if tokens[n].form not in "\"')]" and not is_word(tokens[n].form))
    return next(opening, gaps[-1] if gaps else first)


def _bounded(tokens: list[Token]) -> Iterator[tuple[list[Token], bool]]:
    """Cut text that lacks punctuation to about the length of the training sentences."""
    start = clause = 0
    for place, each in enumerate(tokens):
        if not each.judged:
            clause = place + 1
        if place - clause >= _LONGEST_CLAUSE:
            yield tokens[start : clause + _CLAUSE], True
            start = clause = clause + _CLAUSE
        elif place - start >= LONGEST_SENTENCE:
            cut = min(clause, place)
            yield tokens[start:cut], True
            start = cut
    if tokens:
        yield tokens[start:], False

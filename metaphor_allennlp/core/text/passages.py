"""Finds the line breaks that no sentence runs across: around paragraphs, headings and list items.

The other breaks are those of hard-wrapped prose.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile

from metaphor_allennlp.core.text.languages import Language

_ENDS = "\r\n\f\u2029"
_LINE = re.compile(rf"[^{_ENDS}]{{1,2000}}(?:\r\n|[{_ENDS}])?|\r\n|[{_ENDS}]")
_ITEM = re.compile(r"\s*(?:[\u2022\u2023\u25aa\u25cf\u25e6]|(?:[-*+\u2013]|#+|\d\d?[.)]|\w\))\s)")
_NEIGHBOURS = 2  # The lines on each side that show how wide the text is.
_NARROWEST = 60  # The width that is assumed where no line is seen to be wrapped.


def lines_of(chunks: Iterable[str]) -> Iterator[str]:
    """Each line with its end. A long line comes in parts, which do not depend on the chunks."""
    waiting = ""
    for chunk in chunks:
        waiting, done = waiting + chunk, 0
        for line in _LINE.finditer(waiting):
            if line.end() < len(waiting):
                yield line[0]
                done = line.end()
        waiting = waiting[done:]
    if waiting:
        yield waiting


def passage_openings(chunks: Iterable[str], language: Language) -> Iterator[tuple[str, bool]]:
    """Each line, and whether a new passage begins with it."""
    window = deque([""] * (2 * _NEIGHBOURS + 1), maxlen=2 * _NEIGHBOURS + 2)
    parted = False
    for ahead in chain(lines_of(chunks), [""] * _NEIGHBOURS):
        window.append(ahead)
        lines = list(window)
        before, after = lines[_NEIGHBOURS::-1], lines[_NEIGHBOURS + 1 :]
        previous, line = before[0], after[0]
        line_ended = previous.endswith(tuple(_ENDS))
        if line.strip():
            yield line, parted or (line_ended and _is_deliberate(before, after, language))
            parted = False
        elif line:
            yield line, False
            parted |= line_ended and line.endswith(tuple(_ENDS))
        parted |= line.endswith(("\f", "\u2029"))


def _is_deliberate(before: list[str], after: list[str], language: Language) -> bool:
    """Whether a line break is the writer's own, and does not come from wrapping.

    `before` and `after` are the lines on each side of it, the nearest first.
    """
    above, below = ([line.rstrip() for line in takewhile(str.strip, s)] for s in (before, after))
    if not above:
        return False
    last, first = above[0].split()[-1], below[0].split()[0]
    others = [*above[1:], *below]
    wrapped = any(line.lstrip()[0].islower() for line in (*above, *below))
    width = max(*map(len, others), 0 if wrapped else _NARROWEST)
    has_room = len(above[0]) + 1 + len(first) < 0.75 * width
    if _ITEM.match(below[0]):
        listed = any(map(_ITEM.match, [*above, *below[1:]]))
        return listed or has_room or last.endswith((":", ".", "?", "!"))
    if above[0].startswith("#"):
        return True
    goes_on = last.endswith((",", ";", "-", "\u2010", "\u00ad")) or last in language.linking_words
    follows_an_item = _ITEM.match(above[0]) is not None and not wrapped
    return _may_begin_sentence(first, language) and not goes_on and (has_room or follows_an_item)


def _may_begin_sentence(word: str, language: Language) -> bool:
    word = word.lstrip("\"'([\u2018\u201c")
    if language.is_english:
        return word[:1].isupper()
    letter = word.lstrip("\u00a1\u00bf\u00ab\u00bb\u201e")[:1]
    return letter.isalpha() and not letter.islower()  # Many scripts have no capitals.

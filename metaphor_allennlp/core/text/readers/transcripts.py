"""Finds who says what in a transcript, and leaves out the speakers' names and the sound cues."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from metaphor_allennlp.core.text.sound_cues import without_sound_cues

_TIME = r"[\[(]?(?:\d\d?:){1,2}\d\d?(?:[.,]\d+)?[\])]?"
_NAME = r"[^\W\d_][\w.,'’#&@/-]{0,29}(?: [\w.,'’#&@/()-]{1,30}){0,5}?"
_BEFORE_A_COLON = re.compile(
    rf"(?:{_TIME}\s+)?(?:- |>> ?)?\[?({_NAME})\]?(?:\s+{_TIME})? {{0,3}}:(?:\s+|$)"
)
_BEFORE_A_TIME = re.compile(rf"({_NAME})\s+{_TIME}$")  # As Teams and Otter export their texts.
_NAME_PARTICLES = (
    "al",
    "bin",
    "da",
    "de",
    "del",
    "der",
    "di",
    "la",
    "le",
    "of",
    "the",
    "van",
    "von",
)
_FEWEST_TURNS = 6
# Records such as "Title: ..." also have a few names that take turns.
_FIELD = re.compile("(?i)body|copyright|date|from|headline|id|source|subject|text|title|url")
_SENTENCE_END = re.compile(r"[.?!…。？！][\"'”’)]*$")


class Turn(NamedTuple):
    """What one speaker says. `speaker` is empty where the file does not say who that is."""

    speaker: str
    text: str
    date: str = ""


def leading_name(line: str) -> tuple[str, str] | None:
    """What may be a speaker's name at the start of a line, and the rest of the line."""
    found = _BEFORE_A_COLON.match(line)
    return (found[1], line[found.end() :]) if found else None


def is_capitalised(name: str) -> bool:
    words = (word for word in name.split() if word not in _NAME_PARTICLES)
    return not name[0].islower() and not any(word[0].islower() for word in words)


def joined_turns(said: list[Turn], gap: str) -> list[Turn]:
    """Join what a speaker says without being interrupted, with `gap` between the parts."""
    filled = (turn for turn in said if any(map(str.isalnum, turn.text)))
    return [
        Turn(speaker, gap.join(turn.text for turn in turns) + "\n", day)
        for (speaker, day), turns in groupby(filled, lambda turn: (turn.speaker, turn.date))
    ]


def turns_in(text: str) -> list[Turn] | None:
    """The turns of a typed transcript, or None if the text is no transcript.

    In a transcript a few names take turns from near the top, each at the start of a line, and most
    turns end as a sentence does.
    """
    lines = [" ".join(line.split()) for line in text.split("\n")]
    labels = list(map(_label, lines))
    counts = Counter(label[0] for label in labels if label)
    recurring = {name for name, count in counts.items() if count > 1}
    names = [label[0] for label in labels if label and label[0] in recurring]
    if len(list(groupby(names))) < _FEWEST_TURNS or any(map(_FIELD.fullmatch, recurring)):
        return None
    first = next(n for n, label in enumerate(labels) if label and label[0] in recurring)
    blocks = len(re.findall(r"\n\s*\n", text)) + 1
    starts = min(blocks if blocks > 2 else len(lines), sum(map(bool, lines)))
    if len(names) < 0.5 * starts or sum(map(len, lines[:first])) > 0.3 * len(text):
        return None
    said = [("", [""])]
    for line, label in zip(lines, labels, strict=True):
        if label:
            said.append((label[0], []))
        said[-1][1].append(label[1] if label else re.sub(rf"^{_TIME}(\s+|$)", "", line))
    turns = [Turn(name, without_sound_cues("\n".join(each)).strip()) for name, each in said]
    sentences = sum(bool(_SENTENCE_END.search(turn.text[-5:])) for turn in turns)
    return joined_turns(turns, "\n\n") if 2 * sentences > len(turns) else None


def _label(line: str) -> tuple[str, str] | None:
    timed = _BEFORE_A_TIME.fullmatch(line)
    found = (timed[1], "") if timed else leading_name(line)
    return found if found and is_capitalised(found[0]) else None

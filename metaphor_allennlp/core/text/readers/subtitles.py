"""Reads what is said in SubRip, WebVTT and SBV subtitles.

It is given as running text, since a sentence often goes on from one cue to the next.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.text.decoding import read_stream
from metaphor_allennlp.core.text.readers import limits, transcripts
from metaphor_allennlp.core.text.readers.transcripts import Turn
from metaphor_allennlp.core.text.sound_cues import without_sound_cues

Cue = list[str]  # Its lines.

_TIME = r"-?(?:\d+:){1,2}\d+(?:[.,:]\d+)?"
TIMES = rf"{_TIME} *--?> *{_TIME}(?:[ \t].*)?|{_TIME},{_TIME}"
_TIMES = re.compile(TIMES)
_REMARK = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]*)?\s+([^<>]*)>")
_TAG = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_TIMED_WORD = re.compile(r"<[\d:.]+><c[.>]")
_NAME_IN_BRACKETS = re.compile(r"(?m)^\[([^\[\]]{1,60})\]:")
_IN_SQUARE_BRACKETS = re.compile(r"\[[^\[\]]*\]|[♩-♬]")
# Words in round brackets are a sound if they stand alone, before a sentence, or in capitals.
_IN_ROUND_BRACKETS = re.compile(
    r"(?m)^[- ]*(?:\([^()]*\) *)+(?=$|[A-Z])|\([A-Z ,]{0,40}[A-Z]{5}[A-Z ,]{0,40}\)"
)
_NEW_SPEAKER = re.compile(r">>+ *")


def subtitles(stream: IO[bytes], source: object, encoding: str | None) -> list[Turn]:
    return spoken(read_stream(stream, source, encoding, limits.MARKUP_MEGABYTES), source)


def spoken(text: str, source: object) -> list[Turn]:
    cues = list(_cues(text, source))
    if not cues and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise MetaphorError(f"{source}: has no cue with a time such as 00:00:01,000")
    # NUL stands on both sides of a voice's name.
    plain = [[_TAG.sub("", _VOICE.sub("\0\\1\0", line)) for line in cue] for cue in cues]
    cues = _without_repeats(plain, _TIMED_WORD.search(text) is not None)
    texts = (_without_sounds(html.unescape("\n".join(cue))) for cue in cues)
    said = [each for each in texts if each.strip()]
    turns = _by_voice(said) if _VOICE.search(text) else _by_name(said)
    tidy = [Turn(turn.speaker, " ".join(_NEW_SPEAKER.sub("", turn.text).split())) for turn in turns]
    return transcripts.joined_turns(tidy, " ")


def _cues(text: str, source: object) -> Iterator[Cue]:
    """Text belongs to the times above it, even after a blank line."""
    lines = ["", *(" ".join(line.split()) for line in text.split("\n")), ""]
    has_named_cues = text.lstrip().startswith("WEBVTT")
    cue: Cue | None = None
    in_remark = False
    for number in range(1, len(lines) - 1):
        above, line, below = lines[number - 1 : number + 2]
        in_remark = bool(line) and (in_remark or (not above and bool(_REMARK.match(line))))
        is_id = line.isdigit() or (has_named_cues and not above)
        if _TIMES.fullmatch(line):
            yield from [cue] if cue is not None else []
            cue, in_remark = [], False
        elif re.match(r"[\d:.,]+ *-->", line):
            raise error_at(source, number, "expected times such as 00:00:01,000 --> 00:00:02,500")
        elif cue is not None and line and not in_remark and not (is_id and _TIMES.fullmatch(below)):
            cue.append(line)
    yield from [cue] if cue is not None else []


def _without_repeats(cues: list[Cue], has_timed_words: bool) -> list[Cue]:
    """Drop the lines that a rolling caption repeats from the cue before it."""
    cues = [cue for cue in cues if cue]
    overlaps = [_overlap(before, cue) for before, cue in pairwise(cues)]
    rests = [_after(cue, overlap) for cue, overlap in zip(cues[1:], overlaps, strict=True)]
    continued = sum(bool(overlap and rest) for overlap, rest in zip(overlaps, rests, strict=True))
    is_rolling = has_timed_words or continued >= max(2, len(cues) / 5)
    return [*cues[:1], *rests] if is_rolling else cues


def _overlap(before: Cue, cue: Cue) -> int:
    """How many words of `cue` repeat the last lines of `before`."""
    words = " ".join(cue).split()
    tails = (" ".join(before[start:]).split() for start in range(len(before))[-6:])
    return next((len(tail) for tail in tails if words[: len(tail)] == tail), 0)


def _after(cue: Cue, words: int) -> Cue:
    rest = "\n".join(cue).split(maxsplit=words)[words:] if words else ["\n".join(cue)]
    return rest[0].split("\n") if rest else []


def _without_sounds(text: str) -> str:
    text = _NAME_IN_BRACKETS.sub(r"\1:", without_sound_cues(text))
    text = _IN_SQUARE_BRACKETS.sub(" ", text)
    return _IN_ROUND_BRACKETS.sub(" ", text)


def _by_voice(cues: list[str]) -> Iterator[Turn]:
    """Divide cues into turns by their voice tags. A cue with none goes on from the one before."""
    parts = ["", *" ".join(cues).split("\0")]
    return map(Turn, map(str.strip, parts[::2]), parts[1::2])


def _by_name(cues: list[str]) -> Iterator[Turn]:
    """Divide lines into turns at each speaker's name, and at each `>>`."""
    speakers = _speakers(cues)
    speaker = ""
    for line in (line.strip() for cue in cues for line in cue.split("\n")):
        name, rest = transcripts.leading_name(line) or ("", line)
        if name in speakers:
            speaker, line = name, rest
        elif _NEW_SPEAKER.match(line):
            speaker = ""
        yield Turn(speaker, line)


def _speakers(cues: list[str]) -> set[str]:
    """Tell names from other words before a colon, such as "Remember:".

    Where most cues begin with one, as in Zoom's files, all are names. Elsewhere a name is in
    capitals, or is capitalised and recurs.
    """

    def names_in(lines: list[str]) -> Counter[str]:
        return Counter(
            found[0] for line in lines if (found := transcripts.leading_name(line.strip()))
        )

    opening, anywhere = names_in(cues), names_in("\n".join(cues).split("\n"))
    is_usual = opening.total() > max(len(cues) / 2, 1)
    return {
        name
        for name, count in anywhere.items()
        if name.isupper()
        or (transcripts.is_capitalised(name) and count > 2)
        or (is_usual and name in opening and (count > 1 or transcripts.is_capitalised(name)))
    }

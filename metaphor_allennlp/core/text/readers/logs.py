"""Reads text whose lines begin with a stamp, as chat exports and speech recognisers write it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from metaphor_allennlp.core.errors import warn_left_out
from metaphor_allennlp.core.text.readers.transcripts import Turn, is_capitalised, joined_turns
from metaphor_allennlp.core.text.sound_cues import without_sound_cues

_TIME = r"\d\d?(?:[:.]\d\d){1,2}(?:[.,]\d+)?(?:\s?[AaPp]\.? ?[Mm]\.?)?"
_SECONDS = rf"(?:{_TIME}|\d+\.\d+s?)"
_STAMP = re.compile(
    rf"\[?(?P<day>\d{{1,4}}[./-]\d\d?[./-]\d{{1,4}})\.?,? {_TIME}(?:\] | [-–] )"
    rf"|\[{_SECONDS}(?: *(?:--?>|-) *{_SECONDS})?\]\s*"
    r"|(?=\[?SPEAKER_\d+\]?:)"
)
_SPEAKER = re.compile(r"\[?([^\[\]:\"“”]{1,50})\]?:(?:\s+|$)")
# An app puts a notice in angle brackets, or after a direction mark, where a message would be.
_NOTICE = re.compile(
    r"\u200e.*|<[^<>\n]{3,40}>$|^(?:This message was deleted|You deleted this message|null)\.?$"
    r"|^\S+\.\w{3,4} \(file attached\)$|^Missed (?:voice|video) call$",
    re.MULTILINE,
)


def _lines(text: str) -> list[str]:
    """Split the text, without the colours and fixed spaces of a copy from a terminal."""
    return re.sub(r"\x1b\[[\d;]*m", "", text).replace("\xa0", " ").split("\n")


def is_log(text: str) -> bool:
    """Tell whether the text begins with a stamp, and has one on many of its first lines."""
    lines = [line.lstrip("\u200e ") for line in _lines(text[:20_000]) if line.strip()]
    stamps = [bool(_STAMP.match(line)) for line in lines]
    return any(stamps[:3]) and sum(stamps) >= max(2, len(lines) / 5)


def turns_in(text: str, source: object) -> list[Turn]:
    """Give each entry's speaker, date and words. A line with no stamp goes on from the last."""
    entries: list[tuple[str, list[str]]] = [("", [])]
    for line in _lines(text):
        if stamp := _STAMP.match(bare := line.lstrip("\u200e ")):
            entries.append((stamp["day"] or "", [bare[stamp.end() :]]))
        else:
            entries[-1][1].append(line)
    days = _iso_dates([day for day, _ in entries], bool(re.search(r"\d\s?[AP]M\b", text[:200])))
    texts = ["\n".join(lines) for _, lines in entries]
    names = [_SPEAKER.match(each) for each in texts]
    has_speakers = 2 * sum(map(bool, names)) >= len(names) - 1
    turns: list[Turn] = []
    notices = 0
    for day, said, name in zip(days, texts, names, strict=True):
        if has_speakers and name and (day or is_capitalised(name[1].strip() or "x")):
            speaker, said = name[1].strip("~\u202a\u202c\u202f "), said[name.end() :]
        else:
            speaker = turns[-1].speaker if turns and not day else ""
        if day and has_speakers:
            said, count = _NOTICE.subn("", said) if speaker else ("", 1)
            notices += count
        turns.append(Turn(speaker, without_sound_cues(said).strip(), day))
    if notices:
        warn_left_out(source, f"left out the app's own notices ({notices:,})")
    return joined_turns(turns, "\n\n" if any(days) else " ")


def _iso_dates(days: Sequence[str], has_am_pm: bool) -> list[str]:
    """Read the dates in the order of day, month and year that makes them follow each other.

    Where two orders do, the month comes first with a 12-hour clock, and otherwise the day.
    """
    distinct = [day for day in dict.fromkeys(days) if day]
    orders = [(2, 1, 0), (2, 0, 1)][:: -1 if has_am_pm else 1] + [(0, 1, 2)]
    readings = []
    for order in orders:
        with suppress(ValueError):
            parts = ([int(re.split(r"\D", day)[n]) for n in order] for day in distinct)
            readings.append([date(y + 2000 * (y < 100), m, d).isoformat() for y, m, d in parts])
    best = min(readings, key=lambda each: each != sorted(each), default=distinct)
    spelt = dict(zip(distinct, best, strict=True))
    return [spelt.get(day, "") for day in days]

"""Gives a file's prose: as one text, or as its articles or its speakers' parts."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from metaphor_allennlp.core.errors import warn
from metaphor_allennlp.core.text.decoding import (
    ending_of,
    open_bytes,
    open_text,
    read_stream,
    stream_text,
)
from metaphor_allennlp.core.text.readers import (
    choice,
    logs,
    nexis,
    rows,
    subtitles,
    transcripts,
    web,
)
from metaphor_allennlp.core.text.readers.exporters import without_gutenberg
from metaphor_allennlp.core.text.readers.tagged import warn_unless_prose
from metaphor_allennlp.core.text.readers.transcripts import Turn
from metaphor_allennlp.core.text.zip_folders import holder_of

_SAMPLE = 1 << 16  # The characters of a plain text that show whether it holds several documents.


class Part(NamedTuple):
    """One document of a file. `label` tells it from the file's other parts."""

    label: str
    text: str
    metadata: dict[str, str]


def chunks_of(stream: Any, path: Path, source: str, encoding: str | None) -> Iterator[str]:
    """The file's prose as one text. Plain text is streamed."""
    if ending_of(path) in rows.ENDINGS:
        raise rows.column_needed(path, encoding)
    if (read := choice.reader_of(stream, path, source)) is None:
        for number, chunk in enumerate(stream_text(stream, source, encoding)):
            if not number:
                warn_unless_prose(chunk, source)
            yield chunk
        return
    content = read(stream, source, encoding)
    text = content if isinstance(content, str) else "\n".join(turn.text for turn in content)
    if nexis.is_export(text):
        warn(f"{source}: is read as one text; a Nexis export is split as a Word, RTF or text file")
    yield _only_prose(text, source)


def _only_prose(text: str, source: str) -> str:
    warn_unless_prose(text := without_gutenberg(text, source), source)
    return text


def parts_of(name: str, encoding: str | None, by_turn: bool) -> list[Part] | None:
    """Read a file that may hold several documents. Any other gives None, and is not read yet."""
    path = Path(name).expanduser()
    if not (path.is_file() or holder_of(path)) or ending_of(path) in rows.ENDINGS:
        return None
    with open_bytes(path) as stream:
        read = choice.reader_of(stream, path, name)
        if read is web.web_page and not nexis.is_announced(_sample(path, encoding)):
            return None
        if read in (*choice.MAY_HOLD_SEVERAL, web.web_page):
            content = read(stream, name, encoding)
        elif read is None and _shows_parts(_sample(path, encoding)):
            content = read_stream(stream, name, encoding)
        else:
            return None
    if isinstance(content, str) and nexis.is_export(content):
        articles = enumerate(nexis.articles_in(content), 1)
        return [Part(str(number), *article) for number, article in articles]
    turns = _typed_turns(content, name) if isinstance(content, str) else content
    if turns is None:
        return [Part("", _only_prose(str(content), name), {})] if read else None
    return _parts_of_speakers(turns, by_turn)


def _sample(path: Path, encoding: str | None) -> str:
    with open_bytes(path) as stream, open_text(stream, encoding or "utf-8", "ignore") as file:
        try:
            return re.sub(r"\r\n?", "\n", file.read(_SAMPLE))
        except UnicodeError:  # Reading the file in earnest gives the message.
            return ""


def _shows_parts(sample: str) -> bool:
    tests = (nexis.is_announced, nexis.is_export, logs.is_log, transcripts.turns_in)
    return any(shows(sample) for shows in tests)


def _typed_turns(text: str, source: str) -> list[Turn] | None:
    """Teams also saves a transcript as a Word file, with times and a name above each cue."""
    cue = re.compile(rf"(?m)^({subtitles.TIMES})\n(.{{1,60}})\n(?=.)")
    if cue.match(text):
        return subtitles.spoken(cue.sub(r"\1\n<v \2>", text), source)
    return logs.turns_in(text, source) if logs.is_log(text) else transcripts.turns_in(text)


def _parts_of_speakers(turns: list[Turn], by_turn: bool) -> list[Part]:
    days = {turn.date for turn in turns}
    if not any(turn.speaker or turn.date for turn in turns):
        return [Part("", "\n".join(turn.text for turn in turns), {})]
    parts: dict[str, list[Turn]] = {}
    for number, turn in enumerate(turns, 1):
        # A label becomes part of a file's name when the texts are saved.
        name = " ".join(re.sub(r'[\\/:*?"<>|#]', " ", turn.speaker).split())[:60] or "unknown"
        of_day = f"{name} {turn.date.replace('/', '-')}" if len(days) > 1 else name
        parts.setdefault(f"{number} {name}" if by_turn else of_day, []).append(turn)
    return [
        Part(label, "\n".join(turn.text for turn in said), _about(said[0]))
        for label, said in parts.items()
    ]


def _about(turn: Turn) -> dict[str, str]:
    return {"speaker": turn.speaker} | ({"date": turn.date} if turn.date else {})

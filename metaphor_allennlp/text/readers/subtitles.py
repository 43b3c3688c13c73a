"""What is said in subtitles, as running text: a sentence often goes on from one cue to the next."""

import html
import re
from collections.abc import Iterable
from itertools import groupby
from typing import IO

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.text.decoding import read_stream
from metaphor_allennlp.text.readers import limits

_TIMED_WORD = re.compile(r"<[\d:.]+><c>")


def srt(stream: IO[bytes], source: object, encoding: str | None) -> str:
    import pysubs2

    text = read_stream(stream, source, encoding, limits.MARKUP_MEGABYTES)
    cues = pysubs2.SSAFile.from_string(text, "srt")
    if text.strip() and not cues:
        raise MetaphorError(f"{source}: has no cue with a time such as 00:00:01,000")
    return _joined(cue.plaintext for cue in cues)


def vtt(stream: IO[bytes], source: object, encoding: str | None) -> str:
    import webvtt

    text = read_stream(stream, source, encoding, limits.MARKUP_MEGABYTES)
    try:
        cues = webvtt.from_string(text.lstrip() or "WEBVTT", strict=True)
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise MetaphorError(f"{source}: is not well-formed WebVTT ({error})") from error
    lines = [line.strip() for cue in cues.captions for line in cue.text.split("\n") if line.strip()]
    if _TIMED_WORD.search(text):  # Automatic captions roll: each cue repeats the line before it.
        lines = [line for line, _ in groupby(lines)]
    return _joined(map(html.unescape, lines))


def _joined(parts: Iterable[str]) -> str:
    text = " ".join(word for part in parts for word in part.split())
    return text and f"{text}\n"

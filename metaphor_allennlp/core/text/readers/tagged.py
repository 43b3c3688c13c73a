"""Takes the words out of text that a tagger has been over, and warns of text that is no prose."""

import re
from typing import IO

from metaphor_allennlp.core.errors import warn, warn_left_out
from metaphor_allennlp.core.text.decoding import read_stream
from metaphor_allennlp.core.text.readers.prose import BLOCK_EDGE, GLUE, paragraphs

_MARKUP = re.compile(r"<[/?!]?[\w.:-]+[^<>]*>|# ?\w+( \w+)?( =.*)?")
_COLUMNS = re.compile(r"[^\t ]+(\t[^\t ]*)+")
_TAG = r"(?:[A-Z][A-Z0-9$+*|-]{0,11}|[a-z][a-z0-9$+*-]{0,11}|[^\w\s]{1,2}|-[LR]RB-)"
_TAGGED = re.compile(rf"(\S+?)[_/]{_TAG}")
_NO_WORD = re.compile(r"[\d_<>=|\\{}]|\w/\w")
_FEWEST_TOKENS = 20


def is_vertical(opening: str) -> bool:
    """Tell whether most lines are a word and its tags, with tabs between them."""
    lines = [line for line in map(str.strip, opening.splitlines()[:-1]) if line]
    rows = [line for line in lines if not _MARKUP.fullmatch(line)]
    return len(rows) > 3 and sum(bool(_COLUMNS.fullmatch(row)) for row in rows) > 0.8 * len(rows)


def vertical(stream: IO[bytes], source: object, encoding: str | None) -> str:
    """Read a word from each line: its first column, or the second after a number, as in CoNLL."""
    lines = [line.strip() for line in read_stream(stream, source, encoding).split("\n")]
    rows = [line.split("\t") for line in lines if line and not _MARKUP.fullmatch(line)]
    is_numbered = all(len(row) > 1 and re.fullmatch(r"\d+([.-]\d+)?", row[0]) for row in rows)
    pieces = []
    for line in lines:
        cells = line.split("\t")
        if line == "<g/>":
            pieces.append(GLUE)
        elif not line or _MARKUP.fullmatch(line):
            pieces.append(BLOCK_EDGE * bool(re.match(r"$|</?(s|p|doc|text|u|head)\b", line)))
        elif not is_numbered or cells[0].isdigit():
            pieces.append(f" {cells[is_numbered]}")
    warn_left_out(source, "is a vertical file, so only its words are read, without their tags")
    return paragraphs(pieces)


def is_inline(opening: str) -> bool:
    """Tell whether nearly every token is a word with its tag, as in `sank_VBD` or `sank/vbd`."""
    tokens = [each for each in opening.split() if not _MARKUP.fullmatch(each)]
    return len(tokens) > 3 and sum(bool(_TAGGED.fullmatch(t)) for t in tokens) > 0.8 * len(tokens)


def inline(stream: IO[bytes], source: object, encoding: str | None) -> str:
    def word(token: re.Match[str]) -> str:
        if len(token[0]) < 200 and (found := _TAGGED.fullmatch(token[0])):
            return found[1]
        return "" if _MARKUP.fullmatch(token[0]) else token[0]

    warn_left_out(source, "has a tag on each word, so only its words are read")
    return re.sub(r"\S+", word, read_stream(stream, source, encoding))


def warn_unless_prose(text: str, source: object) -> None:
    """Warn if many of the first tokens have digits or markup, as a format with no reader has."""
    tokens = [each for each in text[:20_000].split() if len(each) < 40]
    others = [each for each in tokens if _NO_WORD.search(each)]
    if len(tokens) >= _FEWEST_TOKENS and len(others) > 0.3 * len(tokens):
        warn(
            f"{source}: {len(others) / len(tokens):.0%} of its tokens are not words, such as "
            f"{others[0]!r}, and they count in its rate; take out any times, tags or markup"
        )

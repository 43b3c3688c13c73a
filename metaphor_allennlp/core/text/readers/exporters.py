"""Leaves out, and names, what an exporter adds to the texts that it saves."""

import re
from collections.abc import Iterator
from typing import IO

from metaphor_allennlp.core.errors import warn, warn_left_out
from metaphor_allennlp.core.text.decoding import read_stream
from metaphor_allennlp.core.text.readers.prose import warn_words_left_out
from metaphor_allennlp.core.text.sheet import Row, Sheet

GUTENBERG = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*", re.I)

_GUTENBERG_END = re.compile(
    r"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|^End of (?:the )?Project Gutenberg", re.I | re.M
)
_GONE = ("[deleted]", "[removed]", "[deleted by user]", "[removed by reddit]")
_WRITTEN_BREAK = re.compile(r"(?:\\r)?\\n")
_PATH = re.compile(r"\b[A-Za-z]:\\|\\[^nr\W]")


def gutenberg_book(stream: IO[bytes], source: object, encoding: str | None) -> str:
    return read_stream(stream, source, encoding)


def without_gutenberg(text: str, source: object) -> str:
    if not (start := GUTENBERG.search(text, 0, 50_000)):
        return text
    end = found.start() if (found := _GUTENBERG_END.search(text, start.end())) else len(text)
    around = text[: start.end()] + text[end:]
    warn_words_left_out(source, around, "Project Gutenberg's header and licence")
    return text[start.end() : end].lstrip()


def plain_rows(table: Sheet, rows: list[Row]) -> list[Row]:
    """Drop Qualtrics' further header rows, and empty the cells that stand for a missing value."""
    ids = (n for n, (_, row) in enumerate(rows[:2]) if '{"ImportId"' in str([*row.values()]))
    if (last := next(ids, None)) is not None:
        warn_left_out(table.source, "left out the rows of Qualtrics' questions and import ids")
        rows = rows[last + 1 :]
    # R puts texts in quotation marks, and its missing values in none.
    is_missing = {"NA": '"NA"' not in table.text} | dict.fromkeys(_GONE, True)
    with_na: dict[str, None] = {}
    for _, row in rows:
        for name, cell in row.items():
            if isinstance(cell, str) and is_missing.get(cell if cell == "NA" else cell.lower()):
                row[name] = Missing(cell)
                with_na |= {name: None} if cell == "NA" else {}
    if with_na:
        warn(
            f"{table.source}: NA in {', '.join(with_na)} is taken for a missing value, as R writes "
            "it; if it is a name, spell it out"
        )
    return rows


class Missing(str):
    """An empty cell, which the file spelt as `spelling`."""

    spelling: str

    def __new__(cls, spelling: str) -> "Missing":
        made = super().__new__(cls, "")
        made.spelling = spelling
        return made

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, ("",)


def with_line_breaks(texts: list[str], source: object) -> Iterator[str]:
    r"""Read a written-out \n as a line break, but not in a path, or in a column with real ones."""
    is_escaped = not any("\n" in text for text in texts)
    chosen = [is_escaped and "\\n" in text and not _PATH.search(text) for text in texts]
    if any(chosen):
        warn(
            rf"{source}: a written-out \n is read as a line break, in {sum(chosen):,} of its texts"
        )
    return (_WRITTEN_BREAK.sub("\n", t) if has else t for t, has in zip(texts, chosen, strict=True))

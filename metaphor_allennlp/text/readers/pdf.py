"""The text layer of a PDF, without its page numbers and running heads."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from metaphor_allennlp.common.errors import MetaphorError, warn
from metaphor_allennlp.text.decoding import read_bytes
from metaphor_allennlp.text.identifying import identify
from metaphor_allennlp.text.languages import DEFAULT, Language, language_named
from metaphor_allennlp.text.readers import limits

# PDFium joins two lines where the first ends in a hyphen, and leaves this character for it.
_HYPHENATED = re.compile(r"(?<!\w)(\w*)\x02(\w*)([^\s\x02]*) ?")
_PAGE_NUMBER = re.compile(r"\W*(page )?(\d{1,4}|[ivx]{1,6})( ?(of|/) ?\d+)?[^\w.!?]*")
_EDGE = 2  # So many lines at the top and at the foot of a page may be furniture.


def pdf(stream: IO[bytes], source: object, encoding: str | None) -> str:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(read_bytes(stream, source)) as document:
            if len(document) > limits.PAGES:
                raise MetaphorError(
                    f"{source}: has over {limits.PAGES:,} pages, which is the limit"
                )
            pages = list(map(_lines, document))
    except pypdfium2.PdfiumError as error:
        cause = "is locked by a password" if "password" in str(error) else "is damaged, or no PDF"
        raise MetaphorError(f"{source}: {cause}") from error
    if not any(pages):
        raise MetaphorError(f"{source}: has no text layer; if it is a scan, run OCR on it first")
    if scanned := [str(number) for number, page in enumerate(pages, 1) if page is None]:
        listed = ", ".join(scanned[:10]) + ", ..." * (len(scanned) > 10)
        warn(f"{source}: has no text layer on page {listed}; if that is a scan, run OCR on it")
    text = "".join(f"{line}\n" for line in _without_furniture([page for page in pages if page]))
    found = identify(text)
    rejoined = partial(
        _rejoined, language_named(found.code if found and found.is_sure else DEFAULT)
    )
    return _HYPHENATED.sub(rejoined, text).replace("\x02", "-").replace("\n\n", "\n")


def _lines(page: Any) -> list[str] | None:
    """None for a page that shows something, but has no text."""
    lines = map(str.strip, page.get_textpage().get_text_bounded().split("\n"))
    return [line for line in lines if line] or (None if any(page.get_objects()) else [])


def _without_furniture(pages: list[list[str]]) -> Iterator[str]:
    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    at_edges = Counter(s for page in pages for s in {*map(shape, page[:_EDGE] + page[-_EDGE:])})

    needed = max(3, len(pages) / 3)  # A head may be on every other page, and not on the first.

    def count(lines: list[str]) -> int:
        kept = (
            not _PAGE_NUMBER.fullmatch(line.lower()) and at_edges[shape(line)] < needed
            for line in lines[:_EDGE]
        )
        return [*kept, True].index(True)

    for page in pages:
        yield from page[count(page) : len(page) - count(page[::-1])]


def _rejoined(language: Language, match: re.Match[str]) -> str:
    """The hyphen stays in a compound. The line break moves to after the word."""
    before, after, rest = match.groups()
    knows = language.knows
    if not (before.isalpha() and after.isalpha()) or (after.istitle() and not before.isupper()):
        compound = True
    else:
        compound = knows(before) and knows(after) and not knows(before + after)
    return f"{before}{'-' * compound}{after}{rest}\n"

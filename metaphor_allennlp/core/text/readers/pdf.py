"""The text layer of a PDF, without its page numbers and running heads."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text.decoding import read_bytes
from metaphor_allennlp.core.text.identifying import identify
from metaphor_allennlp.core.text.languages import DEFAULT, Language, language_named
from metaphor_allennlp.core.text.readers import limits

# PDFium joins two lines where the first ends in a hyphen, and leaves U+0002 for the hyphen.
# We part them again until the page numbers are gone, since the second line may be one.
_HYPHENATED = re.compile(r"(?<!\w)(\w*)\x02\n(\w*)([^\s\x02]*) ?")
_SUSPECT = re.compile(
    r"(?P<ligature>f[fijlt]|Th|[\ufb00-\ufb06]) (?=(?P<letters>[^\W\d]+))"
    r"|(?P<word>[^\W\d]{3})(?=(?P<number>\d{1,3})\b)"
)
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
        warn_left_out(source, f"has no text layer on page {listed}; if that is a scan, run OCR")
    text = "".join(f"{line}\n" for line in _without_furniture([page for page in pages if page]))
    found = identify(text)
    rejoined = partial(
        _rejoined, language_named(found.code if found and found.is_sure else DEFAULT)
    )
    return _HYPHENATED.sub(rejoined, text).replace("\x02", "-").replace("\n\n", "\n")


def _lines(page: Any) -> list[str] | None:
    """A page's lines of text, or None for a page that shows something but has no text."""
    layer = page.get_textpage()
    text = layer.get_text_bounded()
    for wrong, right in _corrections(layer) if _SUSPECT.search(text) else ():
        text = text.replace(wrong, right, 1)
    lines = map(str.strip, text.replace("\x02", "\x02\n").split("\n"))
    return [line for line in lines if line] or (None if any(page.get_objects()) else [])


def _corrections(layer: Any) -> Iterator[tuple[str, str]]:
    """The text that is wrong by where its characters stand, and what it should be.

    Some typesetters follow a ligature with a space that takes up no room: "fl ooded". And a raised
    number is a footnote's, and no part of the word before it.
    """
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    for found in _SUSPECT.finditer(layer.get_text_range()):
        before, after = found["ligature"] or found["word"], found["letters"] or found["number"]
        start = found.start() + len(found[0].rstrip())
        places = [character_at(layer, n) for n in (start - 1, found.end())]
        if min(places) < 0:
            continue
        (_, bottom, right, top), (left, raised_to, *_) = (
            layer.get_charbox(place, loose=True) for place in places
        )
        if found["ligature"] and abs(left - right) < 0.05 * (top - bottom):
            yield f"{before} {after}", before + after
        elif found["word"] and raised_to - bottom > 0.2 * (top - bottom):
            yield before + after, f"{before}[{after}]"


def _without_furniture(pages: list[list[str]]) -> Iterator[str]:
    """The lines of all pages, without page numbers, and without heads and feet that repeat."""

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
    """Join a word that is hyphenated at a line's end, and break the line after it instead.

    A compound keeps its hyphen.
    """
    before, after, rest = match.groups()
    knows = language.knows
    if not (before.isalpha() and after.isalpha()) or (after.istitle() and not before.isupper()):
        compound = True
    else:
        compound = knows(before) and knows(after) and not knows(before + after)
    return f"{before}{'-' * compound}{after}{rest}\n"

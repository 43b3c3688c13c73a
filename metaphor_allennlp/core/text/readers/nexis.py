"""Splits an export from Nexis or Nexis Uni into its articles."""

import datetime
import re
from collections.abc import Iterator
from typing import NamedTuple

# The older exports number their articles, and Nexis Uni ends each with a line of its own.
_NUMBERED = re.compile(r"(?im)^[ \t]*(?:\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+)[ \t]*$")
_ENDED = re.compile(r"(?m)^[ \t]*End of Document[ \t]*$")
_BODY = re.compile(r"(?m)^[ \t]*Body[ \t]*$")
_KEPT = ("headline", "section", "byline")
_CLOSING = ("load-date", "publication-type", "journal-code", "update")  # No prose follows these.
_OTHERS = (
    "length dateline highlight body language graphic url subject organization person geographic "
    "country state city company ticker industry document-type distribution correction-date rubrik "
    "autor länge sprache publikationstyp"
)
_FIELD = re.compile(rf"(?i)({'|'.join([*_KEPT, *_CLOSING, *_OTHERS.split()])}):\s*(.*)", re.S)
_COPYRIGHT = re.compile(r"Copyright\s+(?:©\s*|\(c\)\s*)?\d{4}|All Rights Reserved$")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_DATE = re.compile(
    r"(?:\w+,? )?(?:(?P<day>\d\d?)\.? (?:de )?)?(?P<month>[^\W\d]{3,})\.? "
    r"(?:(?P<later>\d\d?), ?|de )?(?P<year>(?:19|20)\d\d)\b"
)


class Article(NamedTuple):
    """The headline and the body; and the source, the date and what else is known."""

    text: str
    metadata: dict[str, str]


def is_announced(opening: str) -> bool:
    """Whether the opening of a file numbers its first article, in plain text or among HTML tags."""
    return re.search(r"\b1 of \d+ DOCUMENT|Dokument 1 von \d", opening) is not None


def is_export(text: str) -> bool:
    """Whether the text has the fields of an export, and the lines that part its articles."""
    if not re.search(r"(?im)^[ \t]*(length|länge|load-date):", text):
        return False
    return bool(_NUMBERED.search(text) or (_BODY.search(text) and _ENDED.search(text)))


def articles_in(text: str) -> list[Article]:
    """The cover page, the fields and the copyright notices are no part of any article."""
    if _NUMBERED.search(text):
        return [_numbered(_paragraphs(each)) for each in _NUMBERED.split(text)[1:]]
    return [_from_uni(each) for each in _ENDED.split(text) if each.strip()]


def _paragraphs(text: str) -> list[str]:
    """A field begins a paragraph even where no blank line comes before it."""
    found: list[list[str]] = [[]]
    for line in map(str.strip, text.replace("\xa0", " ").split("\n")):
        if not line or _field(line) and (not found[-1] or _field(found[-1][0])):
            found.append([])
        found[-1] += [line] if line else []
    return ["\n".join(lines) for lines in found if lines]


def _field(paragraph: str) -> tuple[str, str] | None:
    found = _FIELD.match(paragraph)
    if not found or (found[1].lower() == "update" and not _DATE.fullmatch(found[2])):
        return None  # "UPDATE:" is a field of German exports, but may also begin a paragraph.
    return found[1].lower(), " ".join(found[2].split())


def _numbered(paragraphs: list[str]) -> Article:
    """The source, the date and the headline; fields; the body; more fields."""
    top = [line for paragraph in paragraphs[:3] for line in paragraph.split("\n")]
    metadata = _source_and_date([line for line in top if not _COPYRIGHT.match(line)], last=False)
    dated = next((n for n, each in enumerate(paragraphs[:3]) if _has_date(each)), 0)
    prose = []
    for paragraph in paragraphs[dated + 1 :]:
        name, value = _field(paragraph) or ("", paragraph)
        if not paragraph.partition(":")[0].isupper():  # In these exports, a field is in capitals.
            name, value = "", paragraph
        if name in _CLOSING:
            break
        if name in _KEPT:
            metadata.setdefault(name, value)
        if name in ("", "headline", "body") and value and not _COPYRIGHT.match(value):
            prose.append(value)
    return Article("".join(f"{each}\n\n" for each in prose), metadata)


def _from_uni(text: str) -> Article:
    """The headline, the source and the date; fields; the word "Body" and the body; more fields."""
    if not _BODY.search(text):
        return Article(text.strip() + "\n\n", {})
    head, body = _BODY.split(text, maxsplit=1)
    lines = [line for paragraph in _paragraphs(head) for line in paragraph.split("\n")]
    notice = max(
        (n for n, line in enumerate(lines) if line.startswith("Copyright")), default=len(lines)
    )
    metadata = _source_and_date(lines[:notice], last=True)
    fields = filter(None, map(_field, lines[notice:]))
    metadata |= {name: value for name, value in fields if name in _KEPT}
    prose = [metadata.pop("headline", ""), *_until_closing(_paragraphs(body))]
    return Article("".join(f"{each}\n\n" for each in prose if each), metadata)


def _until_closing(paragraphs: list[str]) -> Iterator[str]:
    for paragraph in paragraphs:
        name, _ = _field(paragraph) or ("", "")
        if paragraph in ("Classification", "Graphic") or name in _CLOSING:
            return
        yield paragraph


def _has_date(paragraph: str) -> bool:
    return any(_DATE.match(line) for line in paragraph.split("\n") if not _COPYRIGHT.match(line))


def _source_and_date(lines: list[str], last: bool) -> dict[str, str]:
    """The source stands above the date. With `last`, a cover page may come before the headline."""
    dated = [(n, date) for n, line in enumerate(lines) if n and (date := _DATE.match(line))]
    if not dated:
        return {"source": lines[0]} if lines and not last else {}
    place, date = dated[-1] if last else dated[0]
    headline = {"headline": lines[place - 2]} if last and place > 1 else {}
    return {"source": lines[place - 1], "date": _iso_date(date), **headline}


def _iso_date(date: re.Match[str]) -> str:
    """Spell a date as YYYY-MM-DD. One that has no English month stays as it is written."""
    try:
        month = _MONTHS.split().index(date["month"][:3].lower()) + 1
        day = date["day"] or date["later"]
        iso = datetime.date(int(date["year"]), month, int(day or 1)).isoformat()
    except ValueError:
        return date[0]
    return iso if day else iso[:7]

"""Web pages, and Markdown and Word files by way of HTML."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector
from bs4.element import PreformattedString

from metaphor_allennlp.common.errors import MetaphorError, warn
from metaphor_allennlp.text.decoding import check_encoding, decoded, read_bytes, read_stream
from metaphor_allennlp.text.readers import limits

_NOT_PROSE = (
    "title script style template noscript iframe object svg math audio video nav button select "
    "textarea rt del"
)
_AROUND_THE_PAGE = ("header", "footer", "aside")  # Within the content, these are part of it.
_CONTENT = ("main", "article", "section")
_NOT_CONTENT_ROLES = ("banner", "contentinfo", "navigation", "search")
_BLOCKS = (
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table "
    "td th tr ul"
)
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n(---|\.\.\.)\n", re.DOTALL)
# As in a browser: a page that says one of the first is read as the second.
_DECLARED = {"ascii": "cp1252", "iso8859-1": "cp1252", "utf-16": "utf-8"}


def web_page(stream: IO[bytes], source: object, encoding: str | None) -> str:
    content = read_bytes(stream, source, limits.MARKUP_MEGABYTES)
    if not encoding and (named := EncodingDetector.find_declared_encoding(content, is_html=True)):
        with suppress(MetaphorError):  # A browser ignores a name that it does not know.
            encoding = _DECLARED.get(named := check_encoding(named), named)
        encoding = None if encoding == "utf-8" else encoding
    return _prose(decoded(content, source, encoding), source)


def markdown(stream: IO[bytes], source: object, encoding: str | None) -> str:
    from markdown_it import MarkdownIt

    text = read_stream(stream, source, encoding, limits.MARKUP_MEGABYTES)
    page = MarkdownIt("js-default", {"html": True}).render(_FRONT_MATTER.sub("", text))
    return _prose(page, source)


def word_file(stream: IO[bytes], source: object, encoding: str | None) -> str:
    import mammoth

    content = limits.office_file(stream, source, "a Word file")
    try:
        page = mammoth.convert_to_html(
            content, convert_image=lambda image: [], include_embedded_style_map=False
        ).value
    except Exception as error:  # The library has no class of its own for a bad file.
        raise MetaphorError(f"{source}: is damaged, or is not a Word file ({error})") from error
    return _prose(re.sub(r' <a href="#(foot|end)note-ref-\d+">↑</a>', "", page), source)


def _prose(page: str, source: object) -> str:
    """Each paragraph, heading, list item or cell, with a blank line after it."""
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = BeautifulSoup(io.StringIO(page), "html.parser")
    shown = (main for main in soup.find_all("main") if not main.has_attr("hidden"))
    root = next(shown, soup)
    blocks = (re.sub(r" *\n *", "\n", block).strip() for block in "".join(_parts(root)).split("\0"))
    prose = "".join(f"{re.sub(' +', ' ', block)}\n\n" for block in blocks if block)
    if sum(len(code.get_text()) for code in root.find_all("pre")) > len(prose):
        warn(f"{source}: most of its text is set as code, and that is left out")
    elif not prose and page.strip():
        warn(f"{source}: no prose was found in it")
    return prose


def _parts(root: Tag) -> Iterator[str]:
    """NUL marks the edge of a block. Unclosed tags can nest too deeply for recursion."""
    left_out, blocks = {"pre", *_NOT_PROSE.split()}, set(_BLOCKS.split())
    waiting: list[tuple[Any, bool]] = [(root, False)]
    while waiting:
        node, in_content = waiting.pop()
        if not isinstance(node, Tag):
            yield "" if isinstance(node, PreformattedString) else re.sub(r"[ \t\n\r\f]+", " ", node)
            continue
        edge = "\0" * (node.name in blocks)
        yield "\n" if node.name == "br" else edge
        furniture = node.name in _AROUND_THE_PAGE and not in_content
        if not (node.name in left_out or furniture or _is_out_of_the_text(node)):
            inside = in_content or node.name in _CONTENT or node.get("role") == "main"
            waiting += ((each, inside) for each in reversed([*node.children, edge]))


def _is_out_of_the_text(tag: Tag) -> bool:
    undisplayed = re.search(r"display\s*:\s*none", str(tag.get("style", "")), re.IGNORECASE)
    return bool(undisplayed) or tag.has_attr("hidden") or tag.get("role") in _NOT_CONTENT_ROLES

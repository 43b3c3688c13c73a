"""Reads the prose of HTML, and of Markdown by way of HTML."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import accumulate
from typing import IO, Any, NamedTuple

from metaphor_allennlp.core.errors import MetaphorError, warn, warn_left_out
from metaphor_allennlp.core.text.decoding import decoded, marked_encoding, read_bytes, read_stream
from metaphor_allennlp.core.text.readers import limits
from metaphor_allennlp.core.text.readers.prose import BLOCK_EDGE, flowing, paragraphs, raised


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_NOT_PROSE = _names(
    "title script style template noscript noframes iframe object svg math audio video nav button "
    "select textarea rt rp del"
)
_NOT_PROSE_ROLES = _names("navigation search doc-backlink doc-pagebreak doc-toc pagebreak toc")
_AROUND_THE_PAGE = _names("header footer aside")  # Within the content, these are part of it.
_CONTENT = _names("main article section")
_BLOCKS = _names(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary "
    "table td th tr ul"
)
_INLINE = _names("a abbr b big br cite code em font i img mark q s small span strong sub sup u wbr")
# These have no end tag, or may do without one.
_VOID = _names("area base br col embed hr img input link meta source track wbr")
_SELF_ENDING = _VOID | _names("dd dt li option p td th tr")
_OPEN_VALUE = re.compile(r"""=[^\s"'=]*/>$""")  # As in <a href=/news/>, where no element ends.
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(?:\s[^<>]*?)?(/?)>")
_TAG_IN_TEXT = re.compile(r"""</?(\w+)(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*\s*/?>|<""")
_ENTITY = re.compile(r"&(?:amp;)?#?\w{1,32};")  # Exports often escape a text twice.
_DECLARED = re.compile(rb"""<(?:meta[^<>]*?charset|\?xml[^<>]*?encoding)\s*=\s*["']?([\w:.-]+)""")
_FRONT_MATTER = re.compile(r"\A\s*(---\n[\w-]+:.*?\n(---|\.\.\.)|\+\+\+\n.*?\n\+\+\+) *\n", re.S)
_FEW_WORDS = 12  # So many may be left out of the shortest page without a warning.


class _Piece(NamedTuple):
    text: str
    left_out: str | None = None  # What it is a part of, if it is no part of the page's prose.
    is_link: bool = False


def web_page(stream: IO[bytes], source: object, encoding: str | None) -> str:
    page = read_markup(read_bytes(stream, source, limits.MARKUP_MEGABYTES), source, encoding)
    return _whole_file(page, source, is_content=False)


def markdown(stream: IO[bytes], source: object, encoding: str | None) -> str:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", read_stream(stream, source, encoding, limits.MARKUP_MEGABYTES))
    # Footnotes would be taken for the definitions of links, and lost.
    text = re.sub(r"\[\^[\w-]+\]", "", re.sub(r"(?m)^\[\^[\w-]+\]: *", "\n", text))
    page = MarkdownIt("js-default", {"html": True}).render(text)
    ended = {name.lower() for slash, name, _ in _TAG.findall(page) if slash} | _SELF_ENDING
    # A placeholder such as <title> is no tag, and would swallow the rest of the page.
    page = _TAG.sub(lambda tag: tag[0] if tag[2].lower() in ended else "", page)
    return _whole_file(page, source, is_content=True)


def read_markup(content: bytes, source: object, encoding: str | None) -> str:
    """Decode HTML or XML. An encoding that it declares is read as a browser reads it."""
    import webencodings

    label = (
        None if encoding or marked_encoding(content) else _DECLARED.search(content[:4096].lower())
    )
    declared = webencodings.lookup(label[1].decode()) if label else None
    if declared is None or declared.name.startswith(("utf-", "replacement")):
        return decoded(content, source, encoding)
    text = content.decode("gb18030", "replace") if declared.name == "gbk" else None
    text = text or webencodings.decode(content, declared)[0]
    if "\ufffd" in text:
        warn(f"{source}: has bytes that are not {declared.name}, as it says; give --encoding")
    return text


def without_markup(text: str, source: object) -> str:
    """A cell's text with entities spelled out, and without HTML's tags. Any other `<` is text."""

    def is_tag(match: re.Match[str]) -> bool:
        return (match[1] or "").lower() in known

    known = _BLOCKS | _INLINE | {"html", "head", "body", "script", "style", "del", "ins"}
    text = _ENTITY.sub(lambda entity: _character(entity[0]), text)
    if not any(map(is_tag, _TAG_IN_TEXT.finditer(text))):
        return text
    page = _TAG_IN_TEXT.sub(lambda tag: tag[0] if is_tag(tag) else html.escape(tag[0]), text)
    page = re.sub(r"\n\s*\n", "<p>", re.sub(r"&(?![lg]t;|quot;|#x27;)", "&amp;", page))
    return prose_of(page, source).rstrip()


def _character(entity: str) -> str:
    """An entity that HTML does not have, such as "&notes;", stays as it is."""
    name = entity.replace("&amp;", "&", 1) if entity != "&amp;" else entity
    return html.unescape(name) if name[1] == "#" or name[1:] in html5 else entity


def _whole_file(page: str, source: object, is_content: bool) -> str:
    prose = prose_of(page, source, is_content)
    if not prose and page.strip():
        warn_left_out(source, "no prose was found in it")
    return prose


def prose_of(page: str, source: object, is_content: bool = True) -> str:
    """Each paragraph, heading, list item or cell, with a blank line after it.

    Unless the page `is_content` throughout, its header, footer and sidebars are left out.
    """
    from selectolax.lexbor import LexborHTMLParser

    page = _CDATA.sub(lambda section: html.escape(section[1]), page)
    tree = LexborHTMLParser(_TAG.sub(_with_end_tag, _checked(page, source)))
    has_main = not is_content and tree.css_first("main:not([hidden])") is not None
    pieces = list(_pieces(tree.root, is_content, has_main))
    prose = paragraphs(piece.text for piece in pieces if not piece.left_out)
    lost = [piece for piece in pieces if piece.left_out and not piece.is_link]
    words = sum(len(piece.text.strip(BLOCK_EDGE).split()) for piece in lost)
    if words > max(len(prose.split()), _FEW_WORDS):
        parts = ", ".join(
            dict.fromkeys(str(piece.left_out) for piece in lost if piece.text.strip("\0 "))
        )
        warn_left_out(source, f"left out most of its text ({words:,} words), in {parts}")
    return prose


def _checked(page: str, source: object) -> str:
    tags = (tag.groups() for tag in _TAG.finditer(page))
    steps = (
        -1 if end else 1 for end, name, empty in tags if not (empty or name.lower() in _SELF_ENDING)
    )
    if (
        max(accumulate(steps, lambda depth, step: max(depth + step, 0), initial=0))
        > limits.OPEN_TAGS
    ):
        raise MetaphorError(
            f"{source}: has over {limits.OPEN_TAGS:,} open tags, which is the limit"
        )
    return page


def _with_end_tag(tag: re.Match[str]) -> str:
    """Close an element that XHTML writes as <a/>, which HTML would take for an opening tag."""
    is_empty = tag[3] and tag[2].lower() not in _VOID and not _OPEN_VALUE.search(tag[0])
    return f"{tag[0][:-2]}></{tag[2]}>" if is_empty else tag[0]


def _pieces(root: Any, is_content: bool, has_main: bool) -> Iterator[_Piece]:
    """Unclosed tags can nest too deeply for recursion."""
    outside_main = "what lies outside <main>"
    waiting: list[tuple[Any, bool, str | None, bool]]
    waiting = [(root, is_content, outside_main if has_main else None, False)]
    while waiting:
        node, in_content, left_out, is_link = waiting.pop()
        if node is None:
            yield _Piece(BLOCK_EDGE, left_out)
        elif node.is_text_node:
            yield _Piece(flowing(node.text_content), left_out, is_link)
        elif node.tag == "br":
            yield _Piece("\n", left_out)
        elif node.tag in ("a", "sup") and (mark := _note_mark(node)):
            yield _Piece(mark, left_out or _reason_to_leave_out(node, in_content), is_link)
        elif node.is_element_node:
            if node.tag in _BLOCKS:
                yield _Piece(BLOCK_EDGE, left_out)
                waiting.append((None, in_content, left_out, is_link))
            roles = f"{node.attrs.get('role')} {node.attrs.get('epub:type')}".split()
            if node.tag in _NOT_PROSE or _NOT_PROSE_ROLES.intersection(roles):
                continue
            if node.tag == "main" and left_out == outside_main:
                left_out = None
            left_out = left_out or _reason_to_leave_out(node, in_content)
            in_content = in_content or node.tag in _CONTENT or "main" in roles
            children = reversed(list(node.iter(include_text=True)))
            waiting += (
                (each, in_content, left_out, is_link or node.tag == "a") for each in children
            )


def _note_mark(node: Any) -> str | None:
    """A footnote's number in brackets, if that is what the element holds."""
    is_reference = "noteref" in f"{node.attrs.get('role')} {node.attrs.get('epub:type')}"
    if not (is_reference or node.tag == "sup"):
        return None
    mark = raised(flowing(node.text()))
    return mark if re.fullmatch(r"\[[\d,-]+\]", mark) else None


def _reason_to_leave_out(node: Any, in_content: bool) -> str | None:
    style = node.attrs.get("style") or ""
    if "hidden" in node.attrs or re.search(r"(?i)display\s*:\s*none", style):
        return "hidden parts"
    if node.tag == "pre":
        return "blocks that are set as code"
    is_story = node.tag == "aside" and node.css_first("h1") and node.css_first("p")
    is_around = node.tag in _AROUND_THE_PAGE and not (in_content or is_story)
    if is_around or node.attrs.get("role") in ("banner", "contentinfo"):
        return "the page's header, footer or sidebars"
    return None

"""Parses XML without reading any outside entity, and walks through its text."""

import html
import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any

from metaphor_allennlp.core.errors import error_at, warn_left_out
from metaphor_allennlp.core.text.readers.prose import BLOCK_EDGE, flowing

_LONGEST_ENTITY = 200


class Role(Enum):
    """What an element is to the prose."""

    INLINE = auto()
    SPACED = auto()  # It is inline, but begins a new word.
    BLOCK = auto()
    NOTE = auto()  # It is read after the rest, so that it cuts no sentence in two.


def parse_xml(content: bytes, source: object, encoding: str | None = None) -> Any:
    """The root element. The parser refuses elements that are nested over 256 deep."""
    from lxml import etree

    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = str(error.msg).partition(", line ")[0]
        raise error_at(source, error.lineno or 1, f"is not well-formed XML ({cause})") from error
    if entities := list(root.iter(etree.Entity)):
        _spell_out(entities, root.getroottree().docinfo.internalDTD, source)
        etree.strip_tags(root, "entity-text")
    return root


def _spell_out(entities: list[Any], declarations: Any, source: object) -> None:
    """Replace HTML's named characters, and the short texts that the file itself declares."""
    declared = {each.name: each.content for each in declarations.iterentities()}
    unknown = set()
    for entity in entities:
        text = html.unescape((declared.get(entity.name) or entity.text)[: _LONGEST_ENTITY + 1])
        if len(text) > _LONGEST_ENTITY or re.search(r"<\w|&[\w.-]+;", text):
            unknown.add(entity.text)
            text = " "
        parent = entity.getparent()
        holder = parent.makeelement("entity-text")
        holder.text, holder.tail = text, entity.tail
        parent.replace(entity, holder)
    if unknown:
        listed = ", ".join(sorted(unknown)[:10])
        warn_left_out(
            source, f"left out entities that stand for other files, markup or long texts: {listed}"
        )


def name_of(element: Any) -> str:
    """The element's name without its namespace."""
    return element.tag.rpartition("}")[2]


def attribute(element: Any, name: str) -> str | None:
    """The value of an attribute in any namespace. The element may be None."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), None)


def pieces_of(root: Any, role_of: Callable[[Any], Role | str]) -> Iterator[str]:
    """The text below `root`. For each element, `role_of` gives a role, or text to stand for it."""
    notes = [root]

    def walk(element: Any) -> Iterator[str]:
        yield flowing(element.text)
        for child in element:
            role = role_of(child)
            if isinstance(role, str):
                yield role
            elif role is Role.NOTE:
                notes.append(child)
            elif role is Role.BLOCK:
                yield from (BLOCK_EDGE, *walk(child), BLOCK_EDGE)
            else:
                yield " " if role is Role.SPACED else ""
                yield from walk(child)
            yield flowing(child.tail)

    for each in notes:
        yield from walk(each)
        yield BLOCK_EDGE

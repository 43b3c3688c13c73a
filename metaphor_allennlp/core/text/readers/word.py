"""Reads a Word file as it would be printed, with its tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import IO, Any

from metaphor_allennlp.core.errors import warn_left_out
from metaphor_allennlp.core.text.decoding import decoded
from metaphor_allennlp.core.text.readers import web
from metaphor_allennlp.core.text.readers.archives import Archive, linked_part
from metaphor_allennlp.core.text.readers.prose import (
    BLOCK_EDGE,
    paragraphs,
    raised,
    warn_words_left_out,
)
from metaphor_allennlp.core.text.readers.rtf import rtf
from metaphor_allennlp.core.text.readers.xml_trees import attribute, name_of

_CHARACTERS = {"tab": " ", "ptab": " ", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt", "oMath")
_NOT_READ = {
    "OLEObject": "an embedded object",
    "relIds": "a SmartArt diagram",
    "subDoc": "a subdocument",
}
_NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes"}


def word_file(stream: IO[bytes], source: object, encoding: str | None) -> str:
    return _Reader(Archive(stream, source, "a Word file")).prose()


def _links(archive: Archive, part: str) -> dict[str, str]:
    """The parts that `part` refers to, both by the link's id and by its kind, such as `styles`."""
    name = linked_part(part, f"_rels/{part.rpartition('/')[2]}.rels")
    links = {}
    for link in archive.xml(name) if archive.has(name) else ():
        if archive.has(target := linked_part(part, link.get("Target", ""))):
            links[link.get("Id", "")] = links[link.get("Type", "").rpartition("/")[2]] = target
    return links


def _setting(element: Any, path: str) -> str | None:
    """The value of a property such as `rPr/vanish`. One that is just present is "true"."""
    found = element.find("/".join("{*}" + step for step in path.split("/")))
    return None if found is None else attribute(found, "val") or "true"


class _Reader:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._main = _links(archive, "").get("officeDocument", "word/document.xml")
        self._links = _links(archive, self._main)
        self._styles = {attribute(style, "styleId"): style for style in self._part("styles")}
        self._notes: dict[tuple[str, str | None], int] = {}  # Their numbers, by kind and id.
        self._text_boxes: list[Any] = []
        self._in_field_code: list[bool] = []  # For each field that is open.
        self._hidden: list[str] = []
        self._not_read: list[str] = []

    def prose(self) -> str:
        body = self._archive.xml(self._main).find("{*}body")
        if body is None:
            raise self._archive.damaged("it has no body")
        pieces = list(self._children(body))
        notes = {(k, attribute(n, "id")): n for k in _NOTES.values() for n in self._part(k)}
        for key in list(self._notes):
            pieces += self._children(notes.get(key, ()))
        source = self._archive.source
        warn_words_left_out(source, "".join(self._hidden), "hidden text")
        if self._not_read:
            warn_left_out(source, f"left out {', '.join(dict.fromkeys(self._not_read))}")
        return paragraphs(pieces)

    def _part(self, kind: str) -> Any:
        name = self._links.get(kind, f"word/{kind}.xml")
        return self._archive.xml(name) if self._archive.has(name) else ()

    def _children(self, parent: Any) -> Iterator[str]:
        for child in parent:
            yield from self._pieces(child)

    def _pieces(self, element: Any) -> Iterator[str]:
        name = name_of(element)
        if name == "p":
            yield from self._paragraph(element)
        elif name == "r":
            yield self._run(element)
        elif name == "t":
            yield (element.text or "").replace("\n", " ")
        elif name == "br":
            yield " " if attribute(element, "type") in ("page", "column") else "\n"
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name in _NOTES:
            key = (_NOTES[name], attribute(element, "id"))
            yield f"[{self._notes.setdefault(key, len(self._notes) + 1)}]"
        elif name == "fldChar":
            self._follow_field(attribute(element, "fldCharType"))
        elif name == "txbxContent":
            self._text_boxes.append(element)
        elif name == "altChunk":
            yield from (BLOCK_EDGE, self._embedded(attribute(element, "id")), BLOCK_EDGE)
        elif name == "AlternateContent":  # It holds the same thing for new programs and for old.
            yield from self._children(element[:1])
        elif name in _NOT_READ:
            self._not_read.append(_NOT_READ[name])
        elif name not in _NOT_SHOWN:
            yield from self._children(element)

    def _paragraph(self, paragraph: Any) -> Iterator[str]:
        """A text box comes after the paragraph that it is anchored in."""
        text = "".join(self._children(paragraph))
        self._in_field_code.clear()  # So that a field with no end hides nothing more.
        style = self._styles.get(_setting(paragraph, "pPr/pStyle"))
        is_contents = style is not None and (_setting(style, "name") or "").lower()[:4] == "toc "
        is_drop_cap = attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap") in (
            "drop",
            "margin",
        )
        goes_on = is_drop_cap or _setting(paragraph, "pPr/rPr/del")
        yield "" if is_contents else text
        yield "" if goes_on else BLOCK_EDGE
        boxes, self._text_boxes = self._text_boxes, []
        for box in boxes:
            yield from self._children(box)

    def _run(self, run: Any) -> str:
        text = "".join(self._children(run))
        if not text or any(self._in_field_code):
            return ""
        if self._is_hidden(run):
            self._hidden.append(text)
            return ""
        return raised(text) if _setting(run, "rPr/vertAlign") == "superscript" else text

    def _is_hidden(self, run: Any) -> bool:
        """The run's own setting counts first, then its style's, then its paragraph's style's."""
        paragraph = next(run.iterancestors("{*}p"), run)
        deciding = [run]
        for name in (_setting(run, "rPr/rStyle"), _setting(paragraph, "pPr/pStyle")):
            while (style := self._styles.get(name or "")) is not None and style not in deciding:
                deciding.append(style)
                name = _setting(style, "basedOn")
        settings = (_setting(each, "rPr/vanish") for each in deciding)
        return next(filter(None, settings), "false") in ("true", "1", "on")

    def _follow_field(self, step: str | None) -> None:
        """A field begins with its code, and shows only the result that follows."""
        if step == "begin":
            self._in_field_code.append(True)
        elif step == "separate":
            self._in_field_code[-1:] = [False]
        else:
            del self._in_field_code[-1:]

    def _embedded(self, link: str | None) -> str:
        name = self._links.get(link or "", "")
        ending, source = name.rpartition(".")[2].lower(), f"{self._archive.source}: {name}"
        if ending in ("html", "htm", "xhtml"):
            return web.prose_of(web.read_markup(self._archive.read(name), source, None), source)
        if ending == "rtf":
            return rtf(io.BytesIO(self._archive.read(name)), source, None)
        if ending == "txt":
            return decoded(self._archive.read(name), source)
        self._not_read.append(f"the embedded part {name or link} (save the file anew in Word)")
        return ""

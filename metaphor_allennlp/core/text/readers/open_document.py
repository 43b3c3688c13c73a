"""Reads an OpenDocument text, with its tracked changes accepted."""

from typing import IO, Any

from metaphor_allennlp.core.text.readers.archives import Archive
from metaphor_allennlp.core.text.readers.prose import (
    flowing,
    paragraphs,
    raised,
    warn_words_left_out,
)
from metaphor_allennlp.core.text.readers.xml_trees import Role, attribute, name_of, pieces_of

_ROLES: dict[str, Role | str] = {
    **dict.fromkeys(("p", "h"), Role.BLOCK),
    **dict.fromkeys(("note-body", "text-box", "custom-shape"), Role.NOTE),
    **dict.fromkeys(("s", "tab"), " "),
    "line-break": "\n",
    **dict.fromkeys(("annotation", "tracked-changes", "table-of-content", "ruby-text"), ""),
    **dict.fromkeys(("binary-data", "object", "forms", "desc", "number"), ""),
}
_ENCRYPTED = b"encryption-data"


def open_document(stream: IO[bytes], source: object, encoding: str | None) -> str:
    archive = Archive(stream, source, "an OpenDocument text")
    if archive.has(manifest := "META-INF/manifest.xml") and _ENCRYPTED in archive.read(manifest):
        raise archive.damaged("it is locked by a password")
    content = archive.xml("content.xml")
    if (body := content.find("{*}body/{*}text")) is None:
        raise archive.damaged("it has no text")
    trees = [content, archive.xml("styles.xml")] if archive.has("styles.xml") else [content]
    styles = {
        attribute(properties.getparent(), "name") or "": properties
        for tree in trees
        for properties in tree.iter("{*}text-properties")
    }
    hidden = []

    def role_of(element: Any) -> Role | str:
        name, style = name_of(element), styles.get(attribute(element, "style-name") or "-")
        if "none" in (attribute(style, "display"), attribute(element, "display")):
            hidden.append("".join(element.itertext()))
            return ""
        is_raised = (attribute(style, "text-position") or "").startswith("super")
        if name == "note-citation" or (name == "span" and is_raised and len(element) == 0):
            return raised(flowing(element.text))
        if name == "title" and "svg" in element.tag:  # A picture's description.
            return ""
        return _ROLES.get(name, Role.INLINE)

    prose = paragraphs(pieces_of(body, role_of))
    warn_words_left_out(source, " ".join(hidden), "hidden text")
    return prose

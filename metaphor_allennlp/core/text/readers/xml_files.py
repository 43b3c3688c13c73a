"""Reads the prose of TEI, and of other XML."""

import re
from typing import IO, Any

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text.decoding import read_bytes
from metaphor_allennlp.core.text.readers import limits, web
from metaphor_allennlp.core.text.readers.prose import (
    GLUE,
    flowing,
    paragraphs,
    raised,
    warn_words_left_out,
)
from metaphor_allennlp.core.text.readers.transcripts import Turn
from metaphor_allennlp.core.text.readers.xml_trees import (
    Role,
    attribute,
    name_of,
    parse_xml,
    pieces_of,
)

# The names are those of TEI, and of JATS and DocBook, in which articles and manuals come.
_BLOCKS = "p para ab head title s u sp lg item cell td th trailer byline dateline salute signed"
_NOT_PROSE = (
    "teiHeader fw figDesc speaker del surplus rdg rdgGrp desc formula math "
    "binaryObject journal-meta ref-list tex-math programlisting screen indexterm script style"
)
_WITHIN_A_LINE = "w c pc mw hi emph choice subst app corr reg expan lem add unclear supplied"
_ROLES: dict[str, Role | str] = {
    **dict.fromkeys(_BLOCKS.split(), Role.BLOCK),
    **dict.fromkeys(_NOT_PROSE.split(), ""),
    **dict.fromkeys(_WITHIN_A_LINE.split(), Role.INLINE),
    **dict.fromkeys(("note", "fn", "footnote", "stage"), Role.NOTE),
}
_BREAKS = ("lb", "pb", "cb", "br", "break", "space")
_GAPS = ("pause", "gap", "vocal", "kinesic", "incident", "shift")
_AS_WRITTEN = ("sic", "orig", "abbr")  # In a <choice>, the editor's reading is beside them.
_PARAGRAPHS = ("p", "para", "ab", "head", "title", "s", "l", "u")
_SENTENCE = re.compile(r"\w[.!?]\W*$|(?:[^\W\d]\S*\s+){3}[^\W\d]|[\u0e00-\u0eff\u3040-\u9fff]{8}")


def xml_file(stream: IO[bytes], source: object, encoding: str | None) -> str | list[Turn]:
    text = web.read_markup(read_bytes(stream, source, limits.MARKUP_MEGABYTES), source, encoding)
    if re.search(r"<html[\s>]", text[:1000]):
        return web.prose_of(text, source, is_content=False)
    root = parse_xml(text.lstrip().encode(errors="replace"), source, "utf-8")
    if re.search(r"2000/svg|openxmlformats|opendocument|schemas[.-]microsoft", root.tag):
        raise MetaphorError(f"{source}: is a picture or an office file in XML, and has no reader")
    if name_of(root).lower().startswith("tei"):
        return _tei(root, source)
    return _other(root, source)


def _tei(root: Any, source: object) -> str | list[Turn]:
    """The bodies. Where they are mostly speech, as a play or a debate is, each speaker's turns."""
    for token in root.iter("{*}w", "{*}pc"):
        join = attribute(token, "join")
        token.text = GLUE * (join in ("left", "both")) + (token.text or "")
        token.tail = GLUE * (join in ("right", "both")) + (token.tail or "")
    bodies = [each for each in root.iter("{*}body") if _is_outermost(each, "{*}body")]
    prose = "".join(map(_prose, bodies))
    matter = (e for e in root.iter("{*}front", "{*}back") if _is_outermost(e, "{*}body"))
    warn_words_left_out(source, "".join(map(_prose, matter)), "the front and back matter")
    speeches = (each for body in bodies for each in body.iter("{*}sp", "{*}u"))
    turns = [
        Turn(_speaker(each), paragraphs(pieces_of(each, _role_in_speech)))
        for each in speeches
        if _is_outermost(each, "{*}sp", "{*}u")
    ]
    spoken = sum(len(turn.text.split()) for turn in turns)
    if any(turn.speaker for turn in turns) and spoken > 0.6 * len(prose.split()):
        if rest := max(len(prose.split()) - spoken, 0):
            warn_left_out(source, f"left out what nobody says, such as headings ({rest:,} words)")
        return turns
    if not prose:
        warn_left_out(source, "no prose was found in its <body>")
    return prose


def _speaker(speech: Any) -> str:
    printed = speech.find("{*}speaker")
    name = "" if printed is None else "".join(printed.itertext()).strip().rstrip(".:")
    return (speech.get("who") or "").replace("#", "") or " ".join(name.split())


def _is_outermost(element: Any, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is None


def _other(root: Any, source: object) -> str:
    """Fields that never hold a sentence, such as <id> or <date>, are left out."""
    fields: dict[str, list[Any]] = {}
    for element in root.iter():
        is_field = len(element) == 0 and element is not root and (element.text or "").strip()
        if is_field and name_of(element) not in (*_ROLES, *_PARAGRAPHS) and _stands_alone(element):
            # A feed holds its articles as escaped HTML.
            element.text = web.without_markup(element.text, source)
            fields.setdefault(name_of(element), []).append(element)
    names = []
    for name, elements in fields.items():
        if not any(_SENTENCE.search(element.text[:300]) for element in elements):
            names.append(f"<{name}>")
            for element in elements:
                element.text = None
    if names:
        listed = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
        warn_left_out(source, f"left out the elements that hold no sentence: {listed}")
    prose = _prose(root)
    if not prose and not names:
        warn_left_out(source, "no prose was found in it")
    return prose


def _prose(element: Any) -> str:
    return paragraphs(pieces_of(element, _role))


def _role_in_speech(element: Any) -> Role | str:
    role = _role(element)
    return " " if role is Role.NOTE else role


def _role(element: Any) -> Role | str:
    name, parent = name_of(element), name_of(element.getparent())
    if name in _BREAKS:
        return GLUE if attribute(element, "break") == "no" else " "
    if name in ("rdg", "rdgGrp") and _is_first_reading(element):
        return Role.INLINE
    if name in _GAPS:
        return " "
    if parent == "choice" and name in _AS_WRITTEN:
        return ""
    is_raised = name in ("sup", "superscript", "xref") or "sup" in element.get("rend", "")
    if is_raised and len(element) == 0:
        return raised(flowing(element.text))
    if name == "l":  # A sentence runs on from one line of verse to the next.
        return Role.SPACED
    if name == "w":
        return Role.SPACED
    if name == "title" and not _stands_alone(element):
        return Role.INLINE
    if name in _ROLES:
        return _ROLES[name]
    return Role.BLOCK if _stands_alone(element) else Role.INLINE


def _is_first_reading(element: Any) -> bool:
    """Tell whether a variant stands for the text: it comes first, and the editor chose none."""
    if element.find("{*}lem") is not None:
        return True
    apparatus = next(element.iterancestors("{*}app"), element)
    has_lemma = any(apparatus.find(path) is not None for path in ("{*}lem", "{*}rdgGrp/{*}lem"))
    earlier = element.itersiblings("{*}rdg", "{*}rdgGrp", preceding=True)
    return not has_lemma and next(earlier, None) is None


def _stands_alone(element: Any) -> bool:
    """Whether the element is a block of its own, and no part of a run of text."""
    parent, previous = element.getparent(), element.getprevious()
    around = (parent.text, element.tail, None if previous is None else previous.tail)
    in_paragraph = any(name_of(each) in _PARAGRAPHS for each in element.iterancestors())
    return not (in_paragraph or any(text and text.strip() for text in around))

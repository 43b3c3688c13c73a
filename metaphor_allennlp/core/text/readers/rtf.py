"""Reads rich text (RTF)."""

import re
from collections.abc import Iterator
from typing import IO, Any

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text.decoding import read_bytes
from metaphor_allennlp.core.text.readers import limits
from metaphor_allennlp.core.text.readers.prose import BLOCK_EDGE, paragraphs

# What striprtf would give as text, or as a mere line break, and what it is to get in its place.
_CHANGES: dict[str, Any] = {
    r"\\\\": r"\\'5c",  # So that no pattern below takes a backslash in the text for a command.
    r"[0-9a-fA-F]{64,}": "",  # A picture's bytes.
    r"\\fldinst\{": r"\\fldinst {",  # Without the space, a link's address is added to its text.
    r"\\(?:par|cell|nestcell|row|sect)(?![a-z]) ?|\\\r?\n": BLOCK_EDGE,
    r"\\page(?![a-z]) ?": " ",
    r"[\x80-\xff]": lambda byte: f"\\'{ord(byte[0]):x}",  # They are in the file's code page.
}
_STATE = re.compile(r"(?<!\\)([{}])|\\(v|deleted|plain)(0?)(?![a-z]) ?")
_NOT_READ = {
    r"\\footnote\b": "footnotes",
    r"\\shptxt\b": "text boxes",
    r"\\v(?![a-z0])": "hidden text",
}


def rtf(stream: IO[bytes], source: object, encoding: str | None) -> str:
    from striprtf.striprtf import remove_pict_groups, rtf_to_text

    content = read_bytes(stream, source, limits.MARKUP_MEGABYTES).removeprefix(b"\xef\xbb\xbf")
    code = content.decode("latin-1").lstrip()
    if not code.startswith("{\\rtf"):
        raise MetaphorError(f"{source}: is not a rich text (RTF) file")
    if parts := [name for pattern, name in _NOT_READ.items() if re.search(pattern, code)]:
        warn_left_out(source, f"left out its {' and '.join(parts)}")
    try:
        code = remove_pict_groups(code)
        for pattern, replacement in _CHANGES.items():
            code = re.sub(pattern, replacement, code)
        text = rtf_to_text("".join(_shown(code)), encoding or "cp1252", "replace")
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise MetaphorError(f"{source}: is damaged ({error})") from error
    # RTF spells an emoji as the two halves that UTF-16 has for it.
    return paragraphs([text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")])


def _shown(code: str) -> Iterator[str]:
    """Yield the code without its hidden and deleted text. A group inherits the state around it."""
    states: list[set[str]] = [set()]
    place = 0
    for found in _STATE.finditer(code):
        yield "" if states[-1] else code[place : found.start()]
        brace, word, is_off = found.groups()
        yield found[0] if brace or word == "plain" else ""
        place = found.end()
        if brace == "{":
            states.append(states[-1])
        elif brace:
            del states[max(len(states) - 1, 1) :]
        elif word == "plain":
            states[-1] = set()
        else:
            states[-1] = states[-1] - {word} if is_off else states[-1] | {word}
    yield "" if states[-1] else code[place:]

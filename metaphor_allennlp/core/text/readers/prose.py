"""What the readers of markup share: how they collect prose, and say what they leave out."""

import re
from collections.abc import Iterable

from metaphor_allennlp.core.errors import warn_left_out

BLOCK_EDGE = "\0"  # Stands before and after a paragraph, heading, list item or cell.
GLUE = "\ufdd0"  # Joins what stands on its two sides, whatever spaces lie between.


def paragraphs(pieces: Iterable[str]) -> str:
    """Join pieces of text, with single spaces, and with a blank line after each block."""
    text = re.sub(f" ?{GLUE}[ {GLUE}]*", "", re.sub("[ \t]+", " ", "".join(pieces)))
    blocks = (block.strip() for block in text.split(BLOCK_EDGE))
    return "".join(re.sub(" ?\n ?", "\n", block) + "\n\n" for block in blocks if block)


def flowing(text: str | None) -> str:
    """Text between tags, in which a line break is just a space."""
    return re.sub(r"[ \t\n\r\f]+", " ", text or "")


def raised(text: str) -> str:
    """Put a superscript number in brackets, so that it does not join the word before it."""
    return f"[{text.strip()}]" if re.fullmatch(r" ?\d[\d,-]* ?", text) else text


def warn_words_left_out(source: object, text: str, what: str) -> None:
    if count := len(text.replace(BLOCK_EDGE, " ").split()):
        warn_left_out(source, f"left out {what} ({count:,} word{'s' * (count > 1)})")

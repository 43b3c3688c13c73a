"""Users' text, made so that a terminal or a spreadsheet shows it and does not act on it."""

import re

_CONTROL = re.compile(r"[\0-\b\v\x0e-\x1f\x7f-\x9f]")


def visible(text: str) -> str:
    """Control characters, other than tabs and line ends, are spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.split()))


def spreadsheet_cell(text: str) -> str:
    """An apostrophe stops a spreadsheet from reading the text as a formula."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + visible(text)

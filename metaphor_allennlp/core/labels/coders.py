"""Reduces a study's labels, which have a row for each coder of a word, to one row a word."""

from metaphor_allennlp.core.errors import warn_left_out
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.text.sheet import Row

_AGREED = "agreed"
_PLACE = ("file", "sentence", "word_start", "occurrence")
_WITHDRAWN = ("withdrawn", "none", "")  # JSON has null for it.
_NO_LABEL = ("unsure", "?", *_WITHDRAWN)


def settled(rows: list[Row], source: object) -> list[Row]:
    """Keep one row for each word whose coders agree, or that the coder `agreed` has labelled.

    A coder's last row counts. Any other table is returned as it is.
    """
    if not rows or not all({"coder", "word_start", "label"} <= row.keys() for _, row in rows):
        return rows
    words: dict[tuple[str, ...], dict[str, Row]] = {}
    for line, row in rows:
        place = tuple(str(row.get(name)) for name in _PLACE)
        words.setdefault(place, {})[str(row["coder"]).casefold()] = (line, row)
    kept, lines = [], []
    for by_coder in words.values():
        agreed = by_coder.get(_AGREED)
        deciding = list(by_coder.values())
        if agreed and _answer(agreed) not in _WITHDRAWN:
            deciding = [agreed]
        given = [each for each in deciding if _answer(each) not in _NO_LABEL]
        if mistyped := [each for each in given if not cells.is_label(_answer(each))]:
            kept += mistyped  # Parsing them gives the error.
        elif len({cells.label_or_none(_answer(each)) for each in given}) == 1:
            kept.append(given[0])
        else:
            lines.append(deciding[0][0])
    if lines:
        listed = ", ".join(map(str, lines[:10])) + ", ..." * (len(lines) > 10)
        cause = "whose label is unsure, withdrawn or disputed"
        warn_left_out(source, f"left out {len(lines):,} of its words, {cause} (line {listed})")
    return kept


def _answer(row: Row) -> str:
    return str(row[1]["label"]).strip().lower()

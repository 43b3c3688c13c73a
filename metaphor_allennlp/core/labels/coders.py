"""The rules for coders' labels: how an answer is spelt, and whose label counts.

A study and a training run both read labels by these rules.
"""

from collections.abc import Mapping
from typing import Any

from metaphor_allennlp.core.errors import error_at, warn_left_out
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.text.sheet import Row

AGREED = "agreed"  # The coder whose labels settle a disagreement.
UNSURE = "unsure"

Answer = int | str | None  # 1, 0, UNSURE, or None for a label that is withdrawn.

_PLACE = ("file", "sentence", "word_start", "occurrence")
_ANSWERS: dict[str, Answer] = {"y": 1, "n": 0} | dict.fromkeys(("withdrawn", "none", ""))
_ANSWERS |= dict.fromkeys((UNSURE, "?", "not sure", "unclear", "widlii"), UNSURE)


def answer_of(cell: Any) -> Answer:
    """Read a coder's answer, or raise ValueError."""
    plain = " ".join(str(cell).lower().split())
    return _ANSWERS[plain] if plain in _ANSWERS else cells.parse_label(cell)


def coder_key(name: Any) -> str:
    """Spell a coder's name so that `Ann` and `ann` are one person."""
    return " ".join(str(name).casefold().split())


def verdict(answers: Mapping[str, Answer]) -> int | None:
    """Give a word's label, from each coder's latest answer.

    The agreed answer decides. Without one, the label stands if every coder who is sure gives it.
    """
    deciding = answers.values() if answers.get(AGREED) is None else [answers[AGREED]]
    sure = {answer for answer in deciding if isinstance(answer, int)}
    return sure.pop() if len(sure) == 1 else None


def settled(rows: list[Row], source: object) -> list[Row]:
    """Reduce a table of coders' labels to a row for each word that has a verdict.

    A coder's latest row counts, by its `time`. Any other table is returned as it is.
    """
    if not rows or not all({"coder", "word_start", "label"} <= row.keys() for _, row in rows):
        return rows
    words: dict[tuple[str, ...], dict[str, Row]] = {}
    for line, row in sorted(rows, key=_time):
        if row["label"] == "":  # Nobody has checked this row.
            continue
        own = words.setdefault(tuple(str(row.get(name)) for name in _PLACE), {})
        try:
            read = line, row | {"label": answer_of(row["label"])}
        except ValueError as error:
            raise error_at(source, line, str(error)) from error
        earlier = own.get(coder := coder_key(row["coder"]), read)
        if _time(earlier) == _time(read) and earlier[1]["label"] != read[1]["label"]:
            raise error_at(source, line, another_label(earlier[0]))
        own[coder] = read
    kept, lines = [], []
    for own in words.values():
        line, row = min(own.values(), key=lambda each: each[0])
        if (label := verdict({coder: each["label"] for coder, (_, each) in own.items()})) is None:
            lines.append(line)
        else:
            kept.append((line, row | {"label": label}))
    if lines:
        listed = ", ".join(map(str, sorted(lines)[:10])) + ", ..." * (len(lines) > 10)
        cause = "whose label is unsure, withdrawn or disputed"
        warn_left_out(source, f"left out {len(lines):,} of its words, {cause} (line {listed})")
    return sorted(kept, key=lambda each: each[0])


def another_label(line: int) -> str:
    """Word the error for two rows of one coder, of which neither is the later."""
    return f"line {line} gives this word another label"


def _time(row: Row) -> str:
    return str(row[1].get("time") or "")

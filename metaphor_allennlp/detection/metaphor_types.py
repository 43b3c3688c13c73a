"""Tells indirect metaphors from direct ones, such as similes, and finds the latter's signals."""

from collections.abc import Sequence


def metaphor_types(classes: Sequence[str | None], marks: Sequence[bool]) -> list[str | None]:
    """Give each mark the type `direct` or `indirect`, from the model's `classes`.

    A word that the model calls a signal keeps that type only in a sentence with a direct metaphor.
    """
    types: list[str | None] = [
        ("direct" if each == "direct" else "indirect") if mark else None
        for each, mark in zip(classes, marks, strict=True)
    ]
    if "direct" not in types:
        return types
    return [each if each == "signal" else own for each, own in zip(classes, types, strict=True)]

"""What is known of a sentence's words when their mappings are worked out."""

from collections.abc import Sequence
from typing import NamedTuple


class Words(NamedTuple):
    """Parallel lists. Forms and lemmas are in lower case. `metaphors` are marked content words."""

    forms: list[str]
    lemmas: list[str]
    tags: Sequence[str | None]
    marks: Sequence[bool]
    metaphors: list[int]

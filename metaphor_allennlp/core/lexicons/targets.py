"""The target domain of a topic word: its semantic field, under readable names for USAS's tags."""

import gzip
import json
from functools import cache

from metaphor_allennlp.core.storage import RESOURCES

_PHYSICAL = (
    "the body",
    "food and farming",
    "buildings and homes",
    "animals and plants",
    "movement and transport",
    "objects and materials",
    "nature and environment",
)


@cache
def target_domains() -> dict[str, str]:
    """Map each lemma, in lower case, to its domain. `scripts/build_targets.py` makes the table."""
    table = json.loads(gzip.decompress((RESOURCES / "targets.json.gz").read_bytes()))
    return {word: domain for domain, words in table.items() for word in words.split()}


def target_names() -> list[str]:
    return list(dict.fromkeys(target_domains().values()))


def is_physical(lemma: str | None) -> bool:
    """Tell whether a noun names a physical thing or place, as the words of a source mostly do."""
    return target_domains().get((lemma or "").lower()) in _PHYSICAL

"""The source domains and their families, which are model-labelled.

The first are LCC's, by the numbers in its files. The rest are those that general prose needs.
"""

import csv
from functools import cache

from metaphor_allennlp.core.storage import RESOURCES

OTHER = "OTHER"  # For LCC's higher numbers, which have five rows or fewer.
LCC_COUNT = 89  # With OTHER.
GENERAL = "GENERAL"  # For light words, such as "make" and "thing", which evoke no source.
GENERAL_FAMILY = "general"


@cache
def families() -> dict[str, str]:
    """Map each domain to its family. Trained heads depend on the order, so only add at the end."""
    rows = csv.DictReader((RESOURCES / "domains.csv").read_text("utf-8").splitlines())
    return {row["domain"]: row["family"] for row in rows}


@cache
def family_names() -> list[str]:
    return sorted(set(families().values()))


def domain_named(number: int) -> str:
    """Name a domain by its number in LCC's files."""
    return list(families())[min(number, LCC_COUNT - 1)]

"""LCC's source domains, by the numbers in its files. The names and families are model-labelled."""

import csv
from functools import cache

from metaphor_allennlp.common.storage import RESOURCES

OTHER = "OTHER"  # For the higher numbers, which have five rows or fewer.


@cache
def families() -> dict[str, str]:
    """The family of each domain. Trained models depend on the order."""
    rows = csv.DictReader((RESOURCES / "domains.csv").read_text("utf-8").splitlines())
    return {row["domain"]: row["family"] for row in rows} | {OTHER: OTHER}


def domain_named(number: int) -> str:
    return list(families())[min(number, len(families()) - 1)]

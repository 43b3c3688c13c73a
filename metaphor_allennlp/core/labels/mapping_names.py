"""Names a mapping in English, as in THE NATION IS A BUILDING."""

import csv
from functools import cache

from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.languages import language_named

# These targets act, so they are a traveller or a fighter where others are a journey or war.
_ACTORS = ("people", "the nation")
# The source family that is the same domain as a target. The pair is empty, like WAR IS WAR.
OWN_SOURCES = {
    "animals and plants": "animal",
    "the body": "body",
    "buildings and homes": "building",
    "economy and business": "trade",
    "food and farming": "food",
    "health and medicine": "health",
    "law and crime": "crime",
    "money": "trade",
    "movement and transport": "journey",
    "nature and environment": "nature",
    "objects and materials": "object",
    "people": "person",
    "places and countries": "place",
    "religion": "supernatural",
    "sport and games": "game",
    "war and defence": "war",
}


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((RESOURCES / name).read_text("utf-8").splitlines()))


@cache
def _phrases(side: str) -> dict[str, dict[str, str]]:
    return {row["name"]: row for row in _rows("domain_phrases.csv") if row["side"] == side}


@cache
def _own_names() -> dict[tuple[str, str], str]:
    """The pairs that the two phrases would misname: "tax relief" does not make money a burden."""
    return {(row["target"], row["source"]): row["name"] for row in _rows("mapping_names.csv")}


def target_names() -> list[str]:
    """List the target domains of the shipped models."""
    return list(_phrases("target"))


def mapping_name(target: str, source: str) -> str:
    """Put a target and a source into a sentence. A name of the user's own stands as it is."""
    if name := _own_names().get((target, source)):
        return name
    if own := _phrases("target").get(target):
        subject = f"{own['phrase']} is"
    else:
        last = target.lower().rpartition(" ")[2]
        subject = f"{target} {'is' if language_named().lemma(last, 'NOUN') == last else 'are'}"
    phrases = _phrases("source").get(source, {})
    special = phrases.get("for_an_actor") if target in _ACTORS else None
    return f"{subject} {special or phrases.get('phrase') or source}".upper()

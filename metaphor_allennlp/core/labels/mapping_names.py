"""Names a mapping in English, as in THE NATION IS A BUILDING."""

import csv
from functools import cache

from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.languages import language_named

# These targets act, so they are a traveller or a fighter where others are a journey or war.
_ACTORS = ("people", "the nation")
# The source family that is the same domain as a target. The pair is empty, like WAR IS WAR.
OWN_SOURCES = {
    "the body": "body",
    "buildings and homes": "building",
    "health and medicine": "health",
    "nature and environment": "nature",
    "objects and materials": "object",
    "people": "person",
    "places and countries": "place",
    "sport and games": "game",
    "war and defence": "war",
}


@cache
def _phrases(side: str) -> dict[str, dict[str, str]]:
    rows = csv.DictReader((RESOURCES / "domain_phrases.csv").read_text("utf-8").splitlines())
    return {row["name"]: row for row in rows if row["side"] == side}


def target_names() -> list[str]:
    """List the target domains of the shipped models."""
    return list(_phrases("target"))


def mapping_name(target: str, source: str) -> str:
    """Put a target and a source into a sentence. A name of the user's own stands as it is."""
    if own := _phrases("target").get(target):
        subject = f"{own['phrase']} is"
    else:
        last = target.lower().rpartition(" ")[2]
        subject = f"{target} {'is' if language_named().lemma(last, 'NOUN') == last else 'are'}"
    phrases = _phrases("source").get(source, {})
    special = phrases.get("for_an_actor") if target in _ACTORS else None
    return f"{subject} {special or phrases.get('phrase') or source}".upper()

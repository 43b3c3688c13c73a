"""The source lexicon: each lemma's basic meaning, with that meaning's domain and family.

The shipped table, `resources/sources.csv`, is model-labelled. A user's table overrides it.
"""

import csv
import difflib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.sheet import open_sheet

_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
_TAG_NAMES = {tag: tag for tag in _TAGS} | {"ADJECTIVE": "ADJ", "ADVERB": "ADV", "": ""}


class Sense(NamedTuple):
    """One row of the lexicon. An empty `pos` stands for any part of speech."""

    lemma: str
    pos: str
    basic_meaning: str | None
    domain: str | None
    family: str
    is_users: bool = False


class SourceLexicon:
    def __init__(self, senses: Iterable[Sense]) -> None:
        self.by_lemma: dict[str, list[Sense]] = defaultdict(list)
        for sense in senses:
            self.by_lemma[sense.lemma].append(sense)

    def senses(self, form: str, lemma: str | None, pos: str | None) -> list[Sense]:
        """List a word's senses, the usual one first. Those of its part of speech are preferred.

        A participle that is not listed has its verb's senses, and an adverb its adjective's.
        """
        form = form.lower()
        found = self.by_lemma.get((lemma or form).lower()) or self.by_lemma.get(form)
        if not found and form.endswith(("ing", "ed", "en")):
            found, pos = self.by_lemma.get(language_named().lemma(form, "VERB")), "VERB"
        if not found and form.endswith("ly"):
            found, pos = self.by_lemma.get(form[:-2]), "ADJ"
        return [sense for sense in found or () if sense.pos in (pos, "")] or found or []

    def families_of(self, form: str) -> set[str]:
        """Collect the families of a word's senses, under any part of speech."""
        lemma = language_named().lemma
        found = (self.senses(form, lemma(form.lower(), pos), pos) for pos in _TAGS)
        return {sense.family for senses in found for sense in senses}

    def overridden_by(self, own: list[Sense]) -> "SourceLexicon":
        replaced = {(sense.lemma, sense.pos) for sense in own}
        kept = [
            sense
            for senses in self.by_lemma.values()
            for sense in senses
            if replaced.isdisjoint([(sense.lemma, sense.pos), (sense.lemma, "")])
        ]
        return SourceLexicon(own + kept)


def load_lexicon(path: str | Path | None = None) -> SourceLexicon:
    """Load the shipped lexicon, with the rows of the user's table at `path` in place of its own."""
    return _shipped() if path is None else _shipped().overridden_by(_read(Path(path).expanduser()))


@cache
def _shipped() -> SourceLexicon:
    _, *rows = csv.reader((RESOURCES / "sources.csv").read_text("utf-8").splitlines())
    return SourceLexicon(Sense._make([*row, False]) for row in rows)


def family_names() -> list[str]:
    """List the families that the models give, apart from that of light words."""
    return sorted(set(domains.family_names()) - {domains.OTHER, domains.GENERAL_FAMILY})


def _read(path: Path) -> list[Sense]:
    rows = open_sheet(path).rows(_is_header)
    if not rows:
        raise MetaphorError(f"{path}: expected rows under a header with lemma and family")
    senses = []
    for line, row in rows:
        try:
            senses.append(_sense_of({name: str(cell or "") for name, cell in row.items()}))
        except ValueError as error:
            raise error_at(path, line, str(error)) from error
    return senses


def _is_header(names: list[str]) -> bool:
    return "lemma" in names and not {"family", "domain_family", "domain"}.isdisjoint(names)


def _sense_of(row: dict[str, str]) -> Sense:
    """Parse a row of a user's lexicon, which needs a family of any name or a known domain."""
    lemma, pos = row["lemma"].lower(), row.get("pos", "").upper()
    if len(lemma.split()) != 1:
        raise ValueError(f"the lemma must be one word, not {lemma!r}")
    if pos not in _TAG_NAMES:
        raise ValueError(f"the part of speech must be one of {', '.join(_TAGS)}, not {pos!r}")
    domain = "_".join(row.get("domain", "").upper().split())
    family = row.get("family") or row.get("domain_family") or domains.families().get(domain)
    if not family:
        close = difflib.get_close_matches(domain, domains.families(), n=1)
        hint = f"; did you mean the domain {close[0]}?" if close else ""
        raise ValueError(f"{lemma} has no family{hint}")
    meaning = row.get("basic_meaning") or None
    return Sense(lemma, _TAG_NAMES[pos], meaning, domain or None, family.lower(), is_users=True)

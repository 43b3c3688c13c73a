"""Settles each metaphor's source between the model and the source lexicon."""

from collections.abc import Sequence

from metaphor_allennlp.core.lexicons.source_lexicon import SourceLexicon
from metaphor_allennlp.detection.engines.protocol import Columns


def sources(
    forms: Sequence[str],
    metaphors: Sequence[int],
    values: Columns,
    lexicon: SourceLexicon,
    model_decides: bool,
) -> tuple[Columns, set[int]]:
    """Give the words at the places `metaphors` their domain, family and basic meaning.

    `values` has the model's choices. With `model_decides`, they give way only to a user's own rows,
    and otherwise to any row. A word has a basic meaning if a row agrees with its family.

    The second result is the set of places at which the lexicon, and not the model, decided.
    """
    domains, families = list(values["domain"]), list(values["domain_family"])
    meanings: list[str | None] = [None] * len(domains)
    overruled = set()
    for place in metaphors:
        senses = lexicon.senses(forms[place], values["lemma"][place], values["pos"][place])
        sense = next((each for each in senses if each.family == families[place]), None)
        if senses and (senses[0].is_users or not (model_decides and families[place])):
            sense = sense or senses[0]
            domains[place], families[place] = sense.domain, sense.family
            overruled.add(place)
        meanings[place] = sense.basic_meaning if sense else None
    return {"domain": domains, "domain_family": families, "basic_meaning": meanings}, overruled

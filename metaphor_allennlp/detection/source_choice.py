"""Gives each metaphor its source: from the lexicon, or from the model for a word outside it."""

from metaphor_allennlp.core.lexicons.source_lexicon import SourceLexicon
from metaphor_allennlp.detection.engines.protocol import Columns
from metaphor_allennlp.detection.sentence_words import Words


def sources(words: Words, values: Columns, lexicon: SourceLexicon) -> Columns:
    """`values` has the model's domains. Where a word has several senses, they choose among them."""
    domains, families = list(values["domain"]), list(values["domain_family"])
    meanings: list[str | None] = [None] * len(domains)
    for place in words.metaphors:
        if senses := lexicon.senses(words.forms[place], words.lemmas[place], words.tags[place]):
            sense = next((each for each in senses if each.family == families[place]), senses[0])
            domains[place], families[place] = sense.domain, sense.family
            meanings[place] = sense.basic_meaning
    return {"domain": domains, "domain_family": families, "basic_meaning": meanings}

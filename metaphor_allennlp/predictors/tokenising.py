"""Splits a raw sentence into words as the training corpora are split."""

from functools import cache
from typing import Any

import spacy
from spacy.lang.char_classes import HYPHENS

from metaphor_allennlp.corpora.cells import check_length


@cache
def english_tokenizer() -> Any:
    english = spacy.blank("en")
    # The corpora keep "laid-back" as one word, and spaCy's rule for hyphens would split it.
    rules = [rule.replace(HYPHENS, "\u2013|\u2014|--+") for rule in english.Defaults.infixes]
    english.tokenizer.infix_finditer = spacy.util.compile_infix_regex(rules).finditer
    return english.tokenizer


def word_offsets(sentence: str) -> list[tuple[int, int]]:
    check_length(len(sentence.split()))
    encodable = sentence.encode("utf-8", "replace").decode("utf-8")
    tokens = [token for token in english_tokenizer()(encodable) if not token.is_space]
    check_length(len(tokens))
    return [(token.idx, token.idx + len(token)) for token in tokens]

"""The LCC corpus: a sentence a row, of which one span is judged, or has a source domain."""

import re
from collections import defaultdict
from collections.abc import Iterable

from metaphor_allennlp.core.errors import error_at
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.domains import domain_named
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.sheet import Row

_WORD = re.compile(r"\w+(?:[-'\u2019]\w+)*|\S")
_SPAN = re.compile(r"[\[(]?\s*(\d+)[\s,;]+(\d+)\s*[])]?")


def is_header(names: list[str]) -> bool:
    return {"text", "span1", "label"} <= set(names)


def parse(rows: list[Row], source: object) -> list[Sentence]:
    """Punctuation is parted from the words, and each word of the span is a target."""
    sentences = []
    for line, row in rows:
        try:
            runs = cells.parse_words(row["text"])
            span = _SPAN.fullmatch(row["span1"])
            if not (span and int(span[1]) < int(span[2]) <= len(runs)):
                raise ValueError(f"span1 must be [start, end] within the {len(runs)} words")
            label = cells.parse_label(row["label"])
        except ValueError as error:
            raise error_at(source, line, str(error)) from error
        words = split_words(runs)
        places = range(*(len(split_words(runs[: int(end)])) for end in span.groups()))
        judged = [place for place in places if re.match(r"\w", words[place])] or places
        sentences.append(Sentence(words, tuple(Target(place, label) for place in judged)))
    return sentences


def split_words(runs: Iterable[str]) -> tuple[str, ...]:
    return tuple(_WORD.findall(" ".join(runs)))


def with_domains(rows: list[Row], judged: list[Sentence]) -> list[Sentence]:
    """A row of domains names no word. It has targets if just one of its spans is a metaphor."""
    spans = defaultdict(set)
    for sentence in judged:
        if sentence.targets[0].label:
            spans[sentence.words].add(sentence.targets)
    sentences = []
    for _, row in rows:
        words, domain = split_words([row["text"]]), domain_named(int(row["label"]))
        span = next(iter(spans[words])) if len(spans[words]) == 1 else ()
        targets = tuple(target.with_values(domain=domain) for target in span)
        sentences.append(Sentence(words, targets, domain=domain))
    return sentences

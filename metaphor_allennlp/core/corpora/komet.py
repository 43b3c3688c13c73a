"""KOMET's files: one JSON object, whose `sentences`, `labels` and `poss` are keyed by id."""

import json
import re

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.sentence import Sentence, Target


def parse(text: str, source: object) -> list[Sentence] | None:
    """None if the text does not begin as such a file does."""
    if not re.match(r'\s*\{\s*"(sentences|labels|poss)"\s*:\s*\{', text):
        return None
    try:
        content = json.loads(text)
    except json.JSONDecodeError as error:
        raise error_at(source, error.lineno, f"not valid JSON ({error.msg})") from error
    if not all(isinstance(content.get(key), dict) for key in ("sentences", "labels")):
        raise MetaphorError(f"{source}: needs both sentences and labels, each keyed by id")
    sentences = []
    for key, given in content["sentences"].items():
        try:
            words = cells.parse_words(given)
            labels = cells.parse_list(content["labels"].get(key), "labels", words)
            listed = content["poss"].get(key) if isinstance(content.get("poss"), dict) else None
            tags = cells.parse_list(listed or [None] * len(words), "tags", words)
            targets = map(Target, range(len(words)), map(cells.parse_label, labels), tags)
            sentences.append(Sentence(words, tuple(targets), key))
        except ValueError as error:
            raise MetaphorError(f"{source}, sentence {key}: {error}") from error
    return sentences

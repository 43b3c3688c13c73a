"""A system's false positives and false negatives in context, grouped by lemma."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from metaphor_allennlp.core.evaluation.gold import Word, readable
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.normalising import lookup_key, without_mojibake

FALSE_POSITIVE, FALSE_NEGATIVE = "false positive", "false negative"
COLUMNS = (
    *("lemma", "error", "before", "word", "after", "pos", "genre", "id"),
    *("lemma_uses", "lemma_false_positives", "lemma_false_negatives"),
)


def list_errors(
    words: Sequence[Word], labels: Sequence[int], language: Language
) -> list[dict[str, Any]]:
    """Return a row for each error. The lemmas with the most errors come first."""
    lemmas = [_lemma(word, language) for word in words]
    uses = Counter(lemmas)
    wrong = [
        (lemma, FALSE_POSITIVE if label else FALSE_NEGATIVE, word)
        for lemma, word, label in zip(lemmas, words, labels, strict=True)
        if label != word.target.label
    ]
    counts = Counter((lemma, kind) for lemma, kind, _ in wrong)
    totals = Counter(lemma for lemma, _, _ in wrong)
    return [
        {
            "lemma": lemma,
            "error": kind,
            "before": " ".join(map(readable, word.row.words[: word.target.index])),
            "word": readable(word.text),
            "after": " ".join(map(readable, word.row.words[word.target.index + 1 :])),
            "pos": word.target.pos,
            "genre": word.row.genre,
            "id": word.id,
            "lemma_uses": uses[lemma],
            "lemma_false_positives": counts[lemma, FALSE_POSITIVE],
            "lemma_false_negatives": counts[lemma, FALSE_NEGATIVE],
        }
        for lemma, kind, word in sorted(wrong, key=lambda e: (-totals[e[0]], e[0], e[1]))
    ]


def _lemma(word: Word, language: Language) -> str:
    form = lookup_key(without_mojibake(word.text)) or word.text
    return (word.target.lemma or language.lemma(form, word.target.pos)).lower()

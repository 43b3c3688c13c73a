"""A system's scores, with intervals, breakdowns and trivial baselines."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation import bootstrap, scores
from metaphor_allennlp.core.evaluation.gold import Word, checksum
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.version import __version__


def require_labels(data: str, words: Sequence[Word]) -> None:
    if not words or any(word.target.label is None for word in words):
        raise MetaphorError(f"{data}: scoring needs a label for every target")


def signature(data: str, words: Sequence[Word]) -> str:
    """Two scores can be set side by side if their signatures agree from `tokens` on."""
    total = sum({word.sentence_number: len(word.row.words) for word in words}.values())
    return (
        f"data:{data}|tokens:{len(words)} of {total}|sha256:{checksum(words)}"
        f"|protocol:{bootstrap.PROTOCOL}|version:{__version__}"
    )


def scored(
    words: Sequence[Word], labels: Sequence[int], *, with_kappa: bool = False
) -> dict[str, Any]:
    def measure(*counts: int) -> dict[str, Any]:
        return scores.from_counts(*counts) | (
            {"kappa": scores.kappa(*counts)} if with_kappa else {}
        )

    counts = bootstrap.counts_by_sentence(words, labels)
    samples = bootstrap.resampled(counts, measure)
    found = measure(*counts.sum(0).tolist()) | {"metaphors": int(counts[:, 2:].sum())}
    for name in (*scores.RATES, *["kappa"] * with_kappa):
        defined = [sample[name] for sample in samples if sample[name] is not None]
        found[f"{name}_interval"] = bootstrap.interval(defined) if defined else None
    return found


def details(
    words: Sequence[Word], labels: Sequence[int], training: Sequence[Sentence] | None
) -> dict[str, Any]:
    """Break the scores down. `training` gives the seen words and each word's majority label."""
    found = {
        "by_pos": broken_down(words, labels, [word.target.pos for word in words]),
        "by_genre": broken_down(words, labels, [word.row.genre for word in words]),
        "by_seen": {},
        "baselines": {"all_metaphor": scored(words, [1] * len(words))},
    }
    if training is not None:
        found["by_seen"] = broken_down(words, labels, seen_or_not(training, words))
        majority = [int((lead or 0) > 0) for lead in _metaphor_leads(training, words)]
        found["baselines"]["word_majority"] = scored(words, majority)
    return found


def broken_down(
    words: Sequence[Word], labels: Sequence[int], groups: Sequence[str | None]
) -> dict[str, Any]:
    if not any(groups):
        return {}
    members = defaultdict(list)
    spellings: dict[str, str] = {}  # Names that differ only in case are one, spelled as the first.
    for word, label, group in zip(words, labels, groups, strict=True):
        name = group or "unknown"
        members[spellings.setdefault(name.casefold(), name)].append((word, label))
    return {name: scored(*zip(*members[name], strict=True)) for name in sorted(members)}


def seen_or_not(training: Sequence[Sentence], words: Sequence[Word]) -> list[str]:
    return ["unseen" if lead is None else "seen" for lead in _metaphor_leads(training, words)]


def _metaphor_leads(training: Sequence[Sentence], words: Sequence[Word]) -> list[int | None]:
    """Each word's metaphorical uses in training less its literal ones, or None if it has none."""
    uses = [(row, t) for row in training for t in row.targets if t.label is not None]
    by_lemma = all(target.lemma for _, target in uses) and all(w.target.lemma for w in words)

    def form(row: Sentence, target: Target) -> str:
        return str(target.lemma if by_lemma else row.words[target.index]).lower()

    leads: Counter[str] = Counter()
    for row, target in uses:
        leads[form(row, target)] += 1 if target.label else -1
    return [leads.get(form(word.row, word.target)) for word in words]

"""Everything that a study finds in its marked texts, and what its reader should be wary of."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from metaphor_allennlp.common.errors import warn
from metaphor_allennlp.detection.word_table import WordTable
from metaphor_allennlp.study import correction, keyness, rates
from metaphor_allennlp.study.checking import Checked, read_checked
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.intervals import FEWEST_TEXTS
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.study.rates import Count, Row
from metaphor_allennlp.study.sampling import Sample, sample_of

_NEEDS = {
    "lemma": "lemmas, so keyness counts spellings",
    "pos": "parts of speech, so there are no rates by those or for content words",
    "domain": "domains, so there are no rates or keyness by those",
}


@dataclass(frozen=True)
class Findings:
    corpus: Corpus
    counts: list[Count]
    groups: list[Row]
    keyness: list[Row]
    sample: Sample
    checked: Checked
    cautions: list[str]


def findings_of(corpus: Corpus, sample_size: int, seed: int, checked_file: Path | None) -> Findings:
    sample = sample_of(corpus, sample_size, seed)
    checked = read_checked(checked_file, corpus, sample) if checked_file else Checked({}, {})
    counts = list(rates.counts(corpus))
    groups = list(rates.group_rows(corpus, counts))
    if checked_file:
        for row, more in zip(groups, correction.checked_rows(corpus, checked.sampled), strict=True):
            row |= more
    uses = list(keyness.uses(corpus))
    key = keyness.keyness_rows(uses, corpus.sizes, corpus.group_of_text, corpus.groups, seed)
    cautions = [*_unlike(corpus), *_too_few(groups)]
    for message in (*cautions, *_missing(corpus)):
        warn(message)
    return Findings(corpus, counts, groups, key, sample, checked, cautions)


def _unlike(corpus: Corpus) -> Iterator[str]:
    aspects: dict[str, Callable[[WordTable], object]] = {
        "language": lambda text: text.language,
        "scheme": lambda text: text.scheme,
        "model": lambda text: text.model and f"{text.model['name']} {text.model['checksum'][:8]}",
        "threshold": lambda text: f"{text.threshold:g}",
    }
    for aspect, of in aspects.items():
        found: list[Counter[object]] = [Counter() for _ in corpus.groups]
        for text, group in zip(corpus.texts, corpus.group_of_text, strict=True):
            found[group][of(text) or "unknown"] += 1
        if len(set().union(*found)) > 1:
            shown = [
                f"{name}: {', '.join(f'{n:,} {value}' for value, n in own.most_common())}"
                for name, own in zip(corpus.groups, found, strict=True)
            ]
            yield (
                f"the texts differ in {aspect} ({listed(shown, '; ')}), so a difference in their "
                "rates may be the model's; check the sample before you compare them"
            )
    copies = Counter(text.checksum for text in corpus.texts)
    if same := [text.name for text in corpus.texts if copies[text.checksum] > 1]:
        yield f"{counted(len(same), 'text')} repeat each other, and all count: {listed(same)}"


def _too_few(groups: list[Row]) -> Iterator[str]:
    if few := [row["group"] for row in groups if row["texts"] < FEWEST_TEXTS]:
        yield f"too few texts in {listed(few)}: an interval and keyness need {FEWEST_TEXTS}"
    few = [row["group"] for row in groups if FEWEST_TEXTS <= row["texts"] < rates.ENOUGH_TEXTS]
    if few and len(groups) > 1:
        yield f"few texts in {listed(few)}: only a great difference can show"
    if unchecked := [row["group"] for row in groups if row.get("checked_rate", 0) is None]:
        yield (
            f"no corrected rate for {listed(unchecked)}: it needs checked words of the sample, "
            "both marked and unmarked"
        )


def _missing(corpus: Corpus) -> Iterator[str]:
    """The page finds this out for itself, as it must for `detect`."""
    languages = {text.language for text in corpus.texts}
    for name, consequence in _NEEDS.items():
        having = {text.language for text in corpus.texts if name in text.values}
        if without := sorted(languages - having):
            where = f"for texts in {listed(without)}, " * bool(having)
            yield f"{where}the model gave no {consequence}"

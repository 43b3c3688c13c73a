"""What the reader of a study's findings should be wary of."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from metaphor_allennlp.core.marks.text_table import Kind, TextTable
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.detection.language_choice import advice_for
from metaphor_allennlp.study.coding.codebook import Codebook
from metaphor_allennlp.study.coding.decisions import Decision
from metaphor_allennlp.study.coding.matching import Labels
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.inputs.units import TEXT
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.study.statistics import keyness
from metaphor_allennlp.study.statistics.intervals import FEWEST_UNITS, Row
from metaphor_allennlp.study.statistics.rates import ENOUGH_UNITS

_ASPECTS: dict[str, Callable[[Kind], object]] = {
    "language": lambda text: text.language,
    "scheme": lambda text: text.scheme,
    "model": lambda text: text.model and f"{text.model['name']} {text.model['checksum'][:8]}",
    "threshold": lambda text: f"{text.threshold:g}",
}
_NEEDS = {
    "lemma": "lemmas, so keyness counts spellings",
    "pos": "parts of speech, so there are no rates by those or for content words",
    "domain_family": "source domains, so there are no rates or keyness by those",
    "target_domain": "topics, so there are no mappings",
}


def about_the_texts(corpus: Corpus, reference: TextTable) -> Iterator[str]:
    groups = [corpus.groups[group] for group in corpus.group_of_text.tolist()]
    groups += ["reference"] * len(reference)
    kinds, names = corpus.texts.kinds + reference.kinds, corpus.texts.names + reference.names
    yield from _unknown_languages(list(zip(groups, kinds, names, strict=True)))
    counts = Counter(zip(groups, kinds, strict=True))
    for aspect, of in _ASPECTS.items():
        found: dict[str, Counter[object]] = {name: Counter() for name in corpus.groups}
        for (group, kind), count in counts.items():
            found.setdefault(group, Counter())[of(kind) or "unknown"] += count
        if len(set().union(*found.values())) > 1:
            shown = [
                f"{name}: {', '.join(f'{n:,} {value}' for value, n in own.most_common())}"
                for name, own in found.items()
            ]
            yield (
                f"the texts differ in {aspect} ({listed(shown, '; ')}), so a difference in their "
                "rates may be the model's; check the sample before you compare them"
            )
    if len(copied := np.flatnonzero(corpus.by_text(corpus.is_copy)).tolist()):
        yield (
            f"{counted(int(corpus.is_copy.sum()), 'word')} in {counted(len(copied), 'text')} "
            "repeat an earlier text, and count once in the tests, unless you give --count-copies: "
            f"{listed([corpus.texts.names[text] for text in copied])}; the commonest is "
            f"{_commonest_copy(corpus)[:80]!r}"
        )
    yield from _missing_values(corpus)


def _commonest_copy(corpus: Corpus) -> str:
    """Give a sentence that holds the run of words that is copied most often."""
    words, codes = np.flatnonzero(corpus.is_copy), corpus.coded("lemma")[1]
    ends = (np.diff(words) > 1) | (np.diff(corpus.text_of_word[words]) > 0)
    runs = {run[0]: codes[run].tobytes() for run in np.split(words, np.flatnonzero(ends) + 1)}
    counts = Counter(runs.values())
    text, row = corpus.locate(max(runs, key=lambda start: counts[runs[start]]))
    return corpus.texts[text].sentence_text(corpus.texts[text].sentence_of_row[row]).strip()


def _unknown_languages(texts: list[tuple[str, Kind, str]]) -> Iterator[str]:
    """Each text is given as its group, its kind and its name."""
    unknown = [text for text in texts if not text[1].knows_language]
    for code in sorted({kind.language for _, kind, _ in unknown}):
        language, own = language_named(code), [t for t in unknown if t[1].language == code]
        groups = [f"{n:,} in {name}" for name, n in Counter(t[0] for t in own).most_common()]
        yield (
            f"the model does not know {language.name} ({code}), so the marks of "
            f"{counted(len(own), 'text')} ({listed(groups)}) mean little: "
            f"{listed([name for *_, name in own])}; {advice_for(language)}"
        )


def _missing_values(corpus: Corpus) -> Iterator[str]:
    """A few short texts may have no source or topic just by chance, so those are not blamed."""
    languages = {kind.language for kind in corpus.texts.distinct_kinds}
    has_metaphors = (corpus.marked & corpus.is_content).sum() >= 20 or not corpus.has("pos")
    for name, consequence in _NEEDS.items():
        having = corpus.languages_with(name)
        if (without := sorted(languages - having)) and (has_metaphors or name in ("lemma", "pos")):
            where = f"for texts in {listed(without)}, " if having else ""
            yield f"{where}the model gave no {consequence}"


def about_the_groups(corpus: Corpus, unit: str) -> Iterator[str]:
    what = "texts" if unit == TEXT else f"values of {unit}"
    sizes = dict(zip(corpus.groups, map(len, corpus.units_by_group), strict=True))
    if few := [name for name, size in sizes.items() if size < FEWEST_UNITS]:
        yield f"too few {what} in {listed(few)}: an interval and keyness need {FEWEST_UNITS}"
    if len(corpus.groups) == 1:
        return
    tested = keyness.tested_groups(corpus)
    small = len(corpus.groups) - len(tested) - len(few)
    if small and len(corpus.groups) > keyness.MANY_GROUPS:
        yield (
            f"{counted(small, 'group')} of under {keyness.FEWEST_WORDS:,} words are not tested, "
            "since among so many groups they are too small to show anything"
        )
    hopeless = [g for g in tested if not keyness.can_reach_level(corpus, g, len(tested))]
    if names := [corpus.groups[group] for group in hopeless]:
        yield f"too few {what} in {listed(names)} for keyness to find any difference"
    few = [corpus.groups[g] for g in tested if g not in hopeless]
    if few := [name for name in few if sizes[name] < ENOUGH_UNITS]:
        yield f"few {what} in {listed(few)}: only a great difference can show"


def about_the_codebook(corpus: Corpus, codebook: Codebook) -> Iterator[str]:
    targets = {target.casefold() for target in corpus.coded("target_domain")[0] if target}
    if unused := sorted(t for t in codebook.own_targets if t.casefold() not in targets):
        yield f"no metaphor is about any of the words of {listed(unused)}"


def about_the_labels(
    corpus: Corpus, labels: Labels, decisions: dict[int, Decision], sampled: set[int]
) -> Iterator[str]:
    if lost := labels.unmatched:
        yield (
            f"{counted(len(lost), 'label')} fit no word, since a text is gone or a sentence has "
            f"changed; unmatched-labels.csv lists them: {listed([repr(e.word) for e, _ in lost])}"
        )
    if others := sum(1 for word, each in decisions.items() if each.draw and word not in sampled):
        yield (
            f"{counted(others, 'label')} from the sample correct their own words, but are no "
            "random sample, so the corrected rates do not use them: rows before them were skipped, "
            "as happens when a sample is sorted, or the texts, groups or marks have changed. Fill "
            "in the empty rows from the top of the sample, and they will count"
        )
    if chosen := sum(
        1 for word, each in decisions.items() if not each.draw and word not in sampled
    ):
        yield (
            f"{counted(chosen, 'label')} from outside this study's random sample correct their own "
            "words, but have no part in the corrected rates"
        )
    checked = corpus.by_group(corpus.checked & corpus.marked)
    shares = checked / np.maximum(corpus.by_group(corpus.marked), 1)
    if np.ptp(shares) > 0.25:
        most, least = (corpus.groups[group] for group in (shares.argmax(), shares.argmin()))
        yield (
            f"{shares.max():.0%} of the marks of {most} are checked, and {shares.min():.0%} of "
            f"those of {least}, so a difference between them may come from the checking"
        )


def about_the_corrections(groups: list[Row]) -> Iterator[str]:
    if unchecked := [row["group"] for row in groups if row.get("checked_rate", 0) is None]:
        yield (
            f"no corrected rate for {listed(unchecked)}: it needs more words from the top of the "
            "sample, both marked and unmarked"
        )

"""A study's main findings, as lines for a terminal and as HTML for a notebook."""

from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from metaphor_allennlp.core.safe_text import one_line
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.names import counted
from metaphor_allennlp.study.statistics.intervals import Row
from metaphor_allennlp.study.statistics.items import (
    MAPPING,
    SOURCE,
    TARGET,
    commonest,
    share_having,
)
from metaphor_allennlp.study.statistics.trends import TOTAL

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

Section = tuple[str, list[str]]

_MOST_GROUPS, _MOST_LINES = 20, 5
_KINDS = {MAPPING: "", SOURCE: "source", TARGET: "target", "domain": "source domain", "lemma": ""}
_DIFFERS = {
    "frequency": "the word itself is used more",
    "share": "the word is more often a metaphor",
    "both": "the word is used more, and is more often a metaphor",
}


def lines(study: "Study") -> Iterator[str]:
    table = _rate_table(study)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        numbers = [cell.rjust(width) for cell, width in zip(row[1:3], widths[1:3], strict=True)]
        rates = [cell.ljust(width) for cell, width in zip(row[3:], widths[3:], strict=True)]
        yield "   ".join([row[0].ljust(widths[0]), *numbers, *rates]).rstrip()
    yield from map(one_line, _notes(study))
    for heading, entries in _sections(study):
        yield ""
        yield one_line(heading)
        yield from (f"  {one_line(entry)}" for entry in entries)


def html(study: "Study") -> str:
    header, *rows = _rate_table(study)
    parts = [
        "<table>",
        _html_row("th", header),
        *(_html_row("td", row) for row in rows),
        "</table>",
    ]
    parts += [f"<p>{escape(note)}</p>" for note in _notes(study)]
    left_out = [f"{each['file']}: {each['reason']}" for each in study.left_out]
    cautions = [("Warnings:", study.warnings), ("Left out:", _first_few(left_out, "study.json"))]
    for heading, entries in (*_sections(study), *(each for each in cautions if each[1])):
        items = "".join(f"<li>{escape(entry)}</li>" for entry in entries)
        parts.append(f"<p><b>{escape(heading)}</b></p><ul>{items}</ul>")
    # The class keeps Jupyter from typesetting what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _html_row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"


def shown_groups(study: "Study") -> list[Row]:
    """The largest groups, in their own order: an order by rate would suggest a trend."""
    largest = np.argsort([-row["words"] for row in study.groups], kind="stable")[:_MOST_GROUPS]
    return [study.groups[group] for group in sorted(largest)]


def _rate_table(study: "Study") -> list[list[str]]:
    titles = {"content_": "content words", "": "all words", "checked_": "all words, corrected"}
    rows = shown_groups(study)
    prefixes = [prefix for prefix in titles if f"{prefix}rate" in rows[0]]
    table = [["", "texts", "words", *map(titles.__getitem__, prefixes)]]
    for row in rows:
        rates = [_interval(row, f"{prefix}rate") for prefix in prefixes]
        table.append([one_line(row["group"]), f"{row['texts']:,}", f"{row['words']:,}", *rates])
    if len(rows) == 2:
        table.append(
            ["difference", "", "", *(_interval(rows[0], f"{p}difference") for p in prefixes)]
        )
    return table


def _interval(row: Row, name: str) -> str:
    if row.get(name) is None:
        return ""
    value, low, high = (row[key] for key in (name, f"{name}_low", f"{name}_high"))
    return f"{value:z.1f}" + ("" if low is None else f" ({low:z.1f} to {high:z.1f})")


def _notes(study: "Study") -> Iterator[str]:
    if (more := len(study.groups) - _MOST_GROUPS) > 0:
        yield f"and {counted(more, 'smaller group')}, in groups.csv"
    yield f"Metaphors in 1,000 words, with 95% intervals. {study.units.statement}"
    if asked := study.layers.asked:
        coders = ", ".join(dict.fromkeys(label.coder for label in study.materials.asked))
        yield f"{counted(len(asked), 'word')} were coded by a language model: {coders}."
    if study.decisions:
        checked = sum(row["checked_metaphors"] for row in study.groups)
        yield (
            f"People labelled {counted(len(study.decisions), 'word')}, and {checked:,} of the "
            f"{study.corpus.marked.sum():,} marks are checked."
        )
    for row in [each for each in study.agreement if each["variable"] == "label"][:1]:
        name, value = (
            ("kappa", row["kappa"]) if row["kappa"] is not None else ("alpha", row["alpha"])
        )
        measure = "" if value is None else f" ({name} {value:.2f})"
        yield (
            f"{row['coders']} agree on {row['agreement']:.0%} of {row['shared_words']:,} shared "
            f"words{measure}. Disagreements still to settle: {len(study.disagreements):,}."
        )


def _sections(study: "Study") -> Iterator[Section]:
    yield from _commonest_mappings(study)
    yield from _keyness(study)
    yield from _trends(study)
    yield from _checked_mappings(study)
    yield from _against_the_reference(study)
    if len(study.corpus.texts) == 1:
        yield from _within_the_text(study)


def _first_few(entries: list[str], table: str) -> list[str]:
    more = len(entries) - _MOST_LINES
    return entries[:_MOST_LINES] + ([f"and {more:,} more, in {table}"] if more > 0 else [])


def _commonest_mappings(study: "Study") -> Iterator[Section]:
    """Of all targets, and then of each one that the user named."""
    if (items := study.items.get(MAPPING)) is None:
        return
    corpus, counts = study.corpus, Counter(items.codes.tolist())

    targets, codes = corpus.coded(TARGET)
    target_of = dict(zip(items.codes.tolist(), codes[items.words].tolist(), strict=True))

    def entries(target: str | None) -> list[str]:
        own = [p for p in counts.most_common() if target in (None, targets[target_of[p[0]]])]
        lemmas = corpus.coded("lemma")
        return [
            f"{items.names[item]}, {count:,}: {commonest(lemmas, items.words[items.codes == item])}"
            for item, count in own[:_MOST_LINES]
        ]

    with_source, with_both = (share_having(study.items[kind]) for kind in (SOURCE, MAPPING))
    coverage = f"{with_source:.0%} have a source, and {with_both:.0%} a target too"
    if corpus.has("mapping_score"):
        coverage = f"the {with_both:.0%} with a mapping score from {corpus.levels.mapping_score:g}"
    yield f"Commonest mappings (of {counted_metaphors(corpus)}, {coverage}):", entries(None)
    for topic in study.settings.topics:
        if found := entries(topic):
            yield f"How {topic} is spoken of:", found


def counted_metaphors(corpus: Corpus) -> str:
    """Say which metaphors the findings on mappings count."""
    if corpus.has("salience"):
        return f"the metaphors with a salience from {corpus.levels.salience:g}"
    return "content-word metaphors"


def item_name(row: Row) -> str:
    kind = _KINDS.get(row["kind"], row["kind"])
    return f"{row['item']} ({kind})" if kind else row["item"]


def ratio_of(trend: Row) -> str:
    return f"×{trend['ratio']:.2f} ({trend['ratio_low']:.2f} to {trend['ratio_high']:.2f})"


def _in_order(rows: list[Row]) -> list[Row]:
    """Put mappings first, and what rests on few lemmas last. Function words are left out."""
    order = {MAPPING: 0, SOURCE: 1, TARGET: 2, "lemma": 4, "domain": 5}
    kept = [row for row in rows if row.get("is_content") != 0]
    return sorted(kept, key=lambda row: (row.get("survives") == 0, order.get(row["kind"], 3)))


def _contrast(row: Row, other_rate: float) -> str:
    """An item's two rates, with the lemmas that make it up or, for a lemma, what differs."""
    evidence = row["lemmas"] or _DIFFERS.get(
        row.get("differs", ""), counted(row["metaphors"], "mark")
    )
    rates = f"{row['rate']:.2f} against {other_rate:.2f}"
    if (share := row.get("share_of_target")) is not None:
        rates += f" ({share:.0%} of its target against {row['other_share_of_target']:.0%})"
    return f"{item_name(row)}, {rates}: {evidence}{_resting(row)}"


def _resting(row: Row) -> str:
    return "; not significant without its two commonest lemmas" * (row.get("survives") == 0)


def _keyness(study: "Study") -> Iterator[Section]:
    if not study.keyness:
        return
    significant = [row for row in study.keyness if row["significant"]]
    key = _in_order([row for row in significant if row["z"] > 0])
    for group in list(dict.fromkeys(row["group"] for row in key))[:_MOST_GROUPS]:
        entries = [_contrast(row, row["other_rate"]) for row in key if row["group"] == group]
        yield f"More in {group}:", _first_few(entries, "keyness.csv")
    if not key:
        others = " keyness.csv has the differences in function words, and underuse." * bool(
            significant
        )
        yield (
            f"No mapping, domain or content word is significantly commoner in any group.{others}",
            [],
        )


def _trends(study: "Study") -> Iterator[Section]:
    if not study.trends:
        return

    def entry(row: Row, name: str) -> str:
        return f"{name}, {row['first_rate']:.2f} to {row['last_rate']:.2f}, {ratio_of(row)}"

    first, last = (int(study.trends[0][key]) for key in ("first_time", "last_time"))
    totals = [row for row in study.trends if row["kind"] == TOTAL]
    found = _in_order([row for row in study.trends if row["significant"] and row not in totals])
    span = f"from {first} to {last}" if first != last else f"within {first}"
    yield f"Fitted rates {span}:", [entry(row, row["item"]) for row in totals]
    for heading, is_rising in (("Rising:", True), ("Falling:", False)):
        own = [row for row in found if (row["z"] > 0) == is_rising]
        if entries := [
            f"{entry(row, item_name(row))}: {row['lemmas']}{_resting(row)}" for row in own
        ]:
            yield heading, _first_few(entries, "trends.csv")
    if not found:
        yield "No mapping or domain has a significant trend.", []


def _checked_mappings(study: "Study") -> Iterator[Section]:
    entries = [
        f"{row['mapping']} in {row['group']}: {row['precision']:.0%} of {row['checked_lines']} "
        f"checked lines hold, so {_interval(row, 'count')} of its {row['lines']:,}"
        for row in study.checked_mappings
        if row["precision"] is not None
    ]
    if entries:
        heading = "Checked mappings, without the metaphors that the model missed:"
        yield heading, _first_few(entries, "checked-mappings.csv")


def _against_the_reference(study: "Study") -> Iterator[Section]:
    for group in study.corpus.groups if study.reference_texts else ():
        rows = [row for row in study.reference if row["group"] == group]
        entries = [
            f"{row['item']}: {row['rate']:.1f} against {row['reference_rate']:.1f}, which is above "
            f"{row['percentile']:.0f}% of its {counted(row['reference_texts'], 'text')}"
            for row in rows
            if row["kind"] == TOTAL
        ]
        texts = study.corpus.texts
        name = group if len(study.groups) > 1 else "this text" if len(texts) == 1 else "this group"
        yield f"Beside {study.settings.reference}, {name} has:", entries
        is_tested = any(row["significant"] is not None for row in rows)
        above = [row for row in rows if row["kind"] != TOTAL and row["log_ratio"] > 0]
        more = [
            row for row in above if (row["significant"] if is_tested else row["percentile"] >= 95)
        ]
        entries = [_contrast(row, row["reference_rate"]) for row in _in_order(more)]
        described = "It uses these more than 95% of those texts do (a description, and no test):"
        if entries:
            heading = "It uses these significantly more:" if is_tested else described
            yield heading, _first_few(entries, "reference.csv")


def _within_the_text(study: "Study") -> Iterator[Section]:
    if clusters := sorted(study.clusters, key=lambda row: -row["metaphors"]):
        entries = [
            f"{row['metaphors']} in {row['words']} words: {row['passage'][:80]}…"
            for row in clusters
        ]
        yield "Clusters of metaphors:", _first_few(entries, "clusters.csv")
    if chains := sorted(study.chains, key=lambda row: -row["metaphors"]):
        entries = [f"{row['source']}: {row['sequence']}" for row in chains]
        yield "Chains of one source:", _first_few(entries, "chains.csv")

"""What the page needs of a study: its words, its labels, and the rows of its tables.

The page computes no interval and no test. It shows those that are here, and filters and counts.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile
from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np

from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.mapping_names import target_names
from metaphor_allennlp.study import upgrading
from metaphor_allennlp.study.outputs.record import models_of
from metaphor_allennlp.study.page.arrays import packed
from metaphor_allennlp.study.page.word_data import page_data

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

Row = dict[str, Any]

_NEAREST = 3  # Items that are named for a group with no finding.
_SPARE = 50  # Words of each stratum past those that are asked, for answers given before an edit.
_OF_LABELS = ("coder", "label", "codes", "note", "time", "draw")
_OF_MAPPINGS = ("group", "target", "source", "rate_low", "rate_high", "dispersion")


def study_data(study: "Study") -> dict[str, Any]:
    corpus = study.corpus
    models = {f"{m['name']} {m['checksum']}" if m else "(unknown)" for m in models_of(corpus)}
    name = " and ".join(sorted(models))
    data = page_data(corpus, name, study.model_corpus, list(study.categories))
    for number, text in enumerate(data["texts"]):
        time = np.nan if study.times is None else float(study.times[number])
        text |= {"group": int(corpus.group_of_text[number]), "time": None if isnan(time) else time}
    checked = np.flatnonzero(corpus.checked).tolist()
    data["arrays"]["checked"] = packed(corpus.checked.astype("i1"))
    data["beforeLabels"]["arrays"]["checked"] = [checked, [0] * len(checked)]
    return data | {
        "labels": [
            [word, {key: getattr(label, key) for key in _OF_LABELS}]
            for word, own in study.labels.by_word.items()
            for label in own.values()
        ],
        "unplacedLabels": [
            each.to_dict() | {"reason": why} for each, why in study.labels.unmatched
        ],
        "study": _finite(_findings(study)) | _coding(study),
    }


def _finite(data: Any) -> Any:
    """Put null for NaN and infinity, of which one would stop the browser from reading anything."""
    return json.loads(json.dumps(data), parse_constant=lambda _: None)


def _findings(study: "Study") -> dict[str, Any]:
    return {
        "id": study.materials.id,
        "groupNames": study.corpus.groups,
        "groups": study.groups,
        "unit": study.units.name,
        "mappings": _columns(study.mappings, (*_OF_MAPPINGS, "checked_metaphors")),
        **_keyness(study.keyness),
        "checkedMappings": study.checked_mappings,
        "reference": study.reference,
        "timeColumn": study.settings.time,
        "trends": [line.row | {"curve": line.curve.tolist()} for line in study.trend_lines],
        "clusters": list(_stretches(study, study.clusters)),
        "chains": list(_stretches(study, study.chains)),
        "warnings": sorted(study.warnings, key=lambda each: "does not know" not in each),
        "leftOut": study.left_out,
        "methods": study.methods,
    }


def _columns(rows: Iterable[Row], names: tuple[str, ...]) -> list[Row]:
    return [{name: row[name] for name in names} for row in rows]


def _keyness(rows: list[Row]) -> dict[str, Any]:
    """The significant rows, with mappings first and function words last, and the nearest misses."""

    def place(row: Row) -> tuple[bool, bool, bool, bool, float]:
        kind, is_narrow = row["kind"], row["survives"] == 0
        return row["is_content"] == 0, is_narrow, kind == "lemma", kind != "mapping", -abs(row["z"])

    by_group = {name: list(own) for name, own in groupby(rows, lambda row: row["group"])}
    without = [own for own in by_group.values() if not any(row["significant"] for row in own)]
    nearest = (sorted(own, key=lambda row: row["p_adjusted"])[:_NEAREST] for own in without)
    items = {(row["kind"], row["item"]) for row in rows}
    return {
        "keyness": sorted((row for row in rows if row["significant"]), key=place),
        "nearest": [row for own in nearest for row in own],
        "tested": {"items": len(items), "groups": list(by_group)},
    }


def _stretches(study: "Study", rows: Iterable[Row]) -> Iterator[Row]:
    """Give each cluster or chain the numbers of its text and of its first and last word."""
    corpus = study.corpus
    numbers = {name: number for number, name in enumerate(corpus.texts.names)}
    for row in rows:
        text = numbers[row["file"]]
        first = corpus.word_at(text, int(corpus.texts[text].starts.searchsorted(row["start"])))
        kept = {k: v for k, v in row.items() if k not in ("file", "group", "passage")}
        yield kept | {"text": text, "first": first, "last": first + row["words"] - 1}


def _coding(study: "Study") -> dict[str, Any]:
    sources = study.model_corpus.coded("domain_family")[0]
    return {
        "categories": study.categories,
        "domains": {
            **study.materials.codebook.categories,
            "source": sorted({*domains.families().values(), *filter(None, sources)}),
            "target": sorted({*target_names(), *study.materials.named_codebook.own_targets}),
        },
        "agreement": study.agreement,
        "sample": _sample(study),
        "oldSample": upgrading.sample_in_browsers(study.layers.own, study.materials),
    }


def _sample(study: "Study") -> dict[str, Any]:
    """Each stratum's opening words, which are all that a coder can reach."""
    sample = study.sample
    drawn = {word for word, decision in study.decisions.items() if decision.draw}
    asked = np.bincount(sample.stratum_of_word[sample.words], minlength=len(sample.strata))
    strata, in_runs = [], set()
    for stratum, size in zip(sample.strata, asked.tolist(), strict=False):
        run = list(takewhile(drawn.__contains__, map(int, stratum)))
        in_runs.update(run)
        strata.append(stratum[: 2 * max(size, len(run)) + _SPARE].tolist())
    also = sorted(study.sampled - in_runs)
    return {"draw": sample.draw, "words": sample.words, "strata": strata, "alsoCounted": also}

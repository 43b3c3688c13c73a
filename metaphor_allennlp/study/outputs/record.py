"""study.json: what a study was made from, and how."""

from typing import TYPE_CHECKING, Any

from metaphor_allennlp.core.storage import format_stamp
from metaphor_allennlp.core.version import __version__
from metaphor_allennlp.study.corpus import Corpus
from metaphor_allennlp.study.statistics import correction, intervals, keyness, trends

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

_LEFT_OUT = ("no_group", "no_words", "unread", "not_prose")


def models_of(corpus: Corpus) -> list[Any]:
    return list({str(kind.model): kind.model for kind in corpus.texts.distinct_kinds}.values())


def settings_of(study: "Study") -> dict[str, Any]:
    """The options, with those that saved marks were made with in place of the defaults."""
    kinds = study.corpus.texts.distinct_kinds
    settings = study.settings.to_dict() | dict(kinds[0].selection) | {"unit": study.units.name}
    settings["min_salience"] = study.settings.min_salience
    if len(thresholds := {kind.threshold for kind in kinds}) == 1:
        settings["threshold"] = thresholds.pop()
    if len(models := models_of(study.corpus)) == 1 and models[0]:
        settings["model"] = models[0]["name"]
    return settings


def record_of(study: "Study") -> dict[str, Any]:
    corpus, texts, models = study.corpus, study.corpus.texts, models_of(study.corpus)
    by_text = texts.names, texts.kinds, corpus.group_of_text.tolist(), corpus.sizes.tolist()
    return {
        **format_stamp("study"),
        "version": __version__,
        "model": models[0] if len(models) == 1 else None,
        "settings": settings_of(study),
        "given": study.settings.to_dict(),
        "labels_counted": len(set(map(repr, [*study.materials.labels, *study.own_labels]))),
        **study.materials.files,
        "left_out": {
            **{
                kind: [e["file"] for e in study.left_out if e["kind"] == kind] for kind in _LEFT_OUT
            },
            "reasons": study.left_out,
        },
        "independent": study.units.statement,
        "methods": {
            "rate": intervals.METHOD,
            "keyness": keyness.METHOD,
            "checked_rate": correction.METHOD,
            "trend": trends.METHOD,
        },
        "cautions": study.warnings,
        "coders": study.labels.coders,
        "groups": study.groups,
        "texts": [
            {"file": name, "group": corpus.groups[group], "words": size, "language": kind.language}
            | {"scheme": kind.scheme, "threshold": kind.threshold}
            | ({"model": kind.model} if len(models) > 1 else {})
            for name, kind, group, size in zip(*by_text, strict=True)
        ],
    }

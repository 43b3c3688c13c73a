"""Turns the set-up form into the keywords of `run_study`, and a study's settings into the form."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.text.sheet import open_sheet
from metaphor_allennlp.detection.engines import model_files

_ADVICE = {"base": "the usual choice for English", "mini": "the fastest"}
_ADVICE |= {model_files.MULTILINGUAL: "for other languages"}
MODELS = {
    name: f"{name}: {_ADVICE[name]}" if name in _ADVICE else name
    for name in dict.fromkeys(["base", *model_files.SHIPPED])
}
# The options that name something outside the study's folder, which the server never reads.
OUTSIDE_FILES = ("reference", "lexicon", "encoder", "spacy_model")

_COLUMNS = ("group_by", "unit", "time", "text_column")
_TITLES = {"--group-by": "Groups", "--unit": "Independent unit", "--time": "Time"}
_TITLES |= {"--text-column": "Text column", "--topic": "Your own topics", "--metadata": "Metadata"}
_TABLES_READ = 5
# The form does not have these, so a study that is run again keeps its own.
_KEPT = (
    *("sample_size", "seed", "encoding", "language", "pos", "min_novelty", "pretokenized"),
    *("min_salience", "min_mapping_score", "sources", "source_level", "count_copies"),
)
_KEPT_WITH_MODEL = ("threshold", "scheme", "explain", "precision")


def options_of(form: Mapping[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
    typed = {name: form.get(name, "") for name in (*_COLUMNS, "model", "topics")}
    if not all(isinstance(value, str) for value in typed.values()):
        raise MetaphorError("each setting must be text")
    if typed["model"] not in MODELS:
        raise MetaphorError(f"the model must be one of {', '.join(MODELS)}")
    kept = _KEPT + _KEPT_WITH_MODEL * (typed["model"] == earlier.get("model"))
    return {
        **{name: earlier[name] for name in kept if name in earlier},
        **{name: typed[name].strip() or None for name in _COLUMNS},
        "model": typed["model"],
        "topics": [line for line in typed["topics"].splitlines() if line.strip()],
    }


def form_of(settings: Mapping[str, Any]) -> dict[str, str]:
    form = {name: settings[name] for name in (*_COLUMNS, "model") if settings.get(name)}
    topics = (f"{name} = {', '.join(words)}" for name, words in settings.get("topics", {}).items())
    return form | {"topics": "\n".join(topics)}


def columns_in(tables: Iterable[Path | None]) -> list[str]:
    """List the columns to suggest. A table that cannot be read has none, and a run says why."""
    names = []
    for path in islice(filter(None, tables), _TABLES_READ):
        with suppress(MetaphorError):
            names += open_sheet(path).likely_names()
    return list(dict.fromkeys(filter(None, names)))


@contextmanager
def naming_its_fields(texts: Path) -> Iterator[None]:
    """Make an error name the form's fields and the dropped files, in place of flags and paths."""
    try:
        yield
    except MetaphorError as error:
        message = str(error).replace(f"{texts}{os.sep}", "")
        for flag, title in _TITLES.items():
            message = message.replace(flag, f"“{title}”")
        raise MetaphorError(message) from error

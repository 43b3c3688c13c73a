"""Reads a study's inputs, groups them and marks them."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import LeftOutWarning, MetaphorError, warn
from metaphor_allennlp.core.marks.text_table import Kind
from metaphor_allennlp.core.storage import file_checksum
from metaphor_allennlp.core.text.zip_folders import holder_of
from metaphor_allennlp.detection.language_choice import UnknownLanguageWarning
from metaphor_allennlp.study.coding.codebook import Codebook, read_codebook
from metaphor_allennlp.study.inputs import metadata, study_file, times, units
from metaphor_allennlp.study.inputs.given_paths import Sources, sources_of, studies_among
from metaphor_allennlp.study.inputs.grouping import groups_of
from metaphor_allennlp.study.inputs.marking import Marking, read_whole
from metaphor_allennlp.study.inputs.materials import Materials, Text, in_one_table
from metaphor_allennlp.study.names import counted, listed
from metaphor_allennlp.study.notices import Notices
from metaphor_allennlp.study.settings import Settings

_FILES = ("codebook", "metadata", "reference", "lexicon")


def gather(
    paths: Sequence[str],
    studies: dict[str, Materials],
    settings: Settings,
    named: Collection[str],
    folder: Path | None,
    marking: Marking,
) -> Materials:
    """Read and mark everything. What can be found wrong without the model is found first.

    A codebook, metadata or reference that is not among the `named` options comes from the first of
    the earlier `studies`, so its file is not read again.
    """
    earlier = next(iter(studies.values()), None)
    kept = {key for key in _FILES if earlier and key not in named and getattr(settings, key)}
    notices = Notices()

    def is_own_folder(warning: Warning) -> bool:
        """The study's own results need no mention, where they lie among the texts."""
        if not isinstance(warning, LeftOutWarning) or folder is None:
            return False
        return Path(warning.name).resolve() in (
            folder.resolve(),
            folder.resolve() / study_file.FILE_NAME,
        )

    with notices.collecting(ignore=is_own_folder):
        tables = (getattr(settings, key) for key in _FILES if key not in {*kept, "reference"})
        for name in filter(None, (*tables, *settings.checked)):
            Path(name).expanduser().stat()
        book = Codebook()
        if earlier and "codebook" in kept:
            book = earlier.codebook
        elif settings.codebook:
            book = read_codebook(Path(settings.codebook).expanduser())
        book.with_names(settings.topics, settings.sources)  # It checks them.
        sources = sources_of(paths, studies, settings, named, folder)
        files = _described(sources, settings)
        if earlier:
            files |= {key: earlier.files[key] for key in kept if key in earlier.files}
        sources.documents = read_whole(sources.documents)
        table = None if "metadata" in kept else settings.metadata
        group_of = _grouped(sources, settings, table, notices, files)
        if earlier and "reference" in kept:
            reference = Sources(marked=earlier.reference)
        else:
            reference = _reference(settings, named, folder)
    # The study says this for each group, and also when the marks are those of an earlier run.
    with notices.collecting(ignore=lambda warning: isinstance(warning, UnknownLanguageWarning)):
        marked = [*sources.marked, *marking(sources.documents, group_of)]
        every = [t._replace(group=group_of[t.name]) for t in _with_words(marked, notices)]
        against = [*reference.marked, *marking(reference.documents, {})]
    texts, ungrouped = (
        in_one_table([t for t in every if bool(t.group) == has]) for has in (True, False)
    )
    if not texts:
        causes = listed([f"{each['file']}: {each['reason']}" for each in notices.left_out], "; ")
        raise MetaphorError(f"there is nothing to study ({causes})")
    against = in_one_table(list(compress(against, _have_words(against))))
    _refuse_unlike_selections([*texts, *against])
    found = Materials(settings, texts, against, book, sources.labels, notices, files)
    asked = [label for each in studies.values() for label in each.asked]
    return replace(found, ungrouped=ungrouped, asked=asked)


def _described(sources: Sources, settings: Settings) -> dict[str, Any]:
    def described(name: str) -> dict[str, Any]:
        return {"file": name, "sha256": file_checksum(name) or _of_archive(name)}

    tables = {key: getattr(settings, key) for key in ("metadata", "codebook", "lexicon")}
    return {
        "inputs": [*sources.inputs, *map(described, sources.files)],
        **{key: described(name) for key, name in tables.items() if name},
        "checked": list(map(described, settings.checked)),
    }


def _of_archive(name: str) -> str | None:
    holder = holder_of(Path(name).expanduser())
    return _checksum_once(holder, holder.stat().st_mtime_ns) if holder else None


@lru_cache(maxsize=1)
def _checksum_once(path: Path, _changed: int) -> str | None:
    return file_checksum(path)


def _grouped(
    sources: Sources, settings: Settings, table: str | None, notices: Notices, files: dict[str, Any]
) -> dict[str, str]:
    """Join the `table` of metadata to the sources, and give each one's group, which may be ""."""
    every: list[Any] = [*sources.documents, *sources.marked]
    if not every:
        return {}
    names, rows = [each.name for each in every], [each.metadata for each in every]
    if table:
        wanted = [settings.group_by, settings.unit, settings.time]
        joined = metadata.join(Path(table).expanduser(), names, *filter(None, wanted))
        rows = [{**own, **cells} for own, cells in zip(rows, joined.cells, strict=True)]
        files["metadata"] |= joined.about
    groups = groups_of(names, rows, settings.group_by)
    units.column_of(rows, settings.unit)
    if settings.time:
        times.times_of(names, rows, settings.time)
    group_of = dict(zip(names, groups, strict=True))
    ungrouped = [name for name in names if not group_of[name]]
    notices.leave_out("no_group", f"has no {settings.group_by}", ungrouped)
    if table:
        row_of = dict(zip(names, rows, strict=True))
        sources.documents = [replace(d, metadata=row_of[d.name]) for d in sources.documents]
        sources.marked = [text._replace(metadata=row_of[text.name]) for text in sources.marked]
    return group_of


def _reference(settings: Settings, named: Collection[str], folder: Path | None) -> Sources:
    if not settings.reference:
        return Sources()
    is_table = Path(settings.reference).suffix != ""
    options = settings if is_table else replace(settings, text_column=None)
    paths = [settings.reference]
    sources = sources_of(paths, studies_among(paths), options, named, folder)
    sources.documents = read_whole(sources.documents)
    return sources


def _have_words(texts: list[Text]) -> list[bool]:
    tables = dict.fromkeys(text.table for text in texts)
    flags = {table: table.any_in(table.columns["is_word"]).tolist() for table in tables}
    return [flags[text.table][text.number] for text in texts]


def _with_words(texts: list[Text], notices: Notices) -> list[Text]:
    flags = _have_words(texts)
    if empty := [text.name for text, flag in zip(texts, flags, strict=True) if not flag]:
        warn(f"left out {counted(len(empty), 'text')} with no words: {listed(empty)}")
        notices.leave_out("no_words", "has no words", empty)
    return list(compress(texts, flags))


def _refuse_unlike_selections(texts: list[Text]) -> None:
    """A rate among verbs cannot be set beside a rate among all words."""
    first = texts[0]
    for text in texts:
        if text.kind.selection != first.kind.selection:
            raise MetaphorError(
                f"{first.name} was marked {_selection(first.kind)}, and {text.name} "
                f"{_selection(text.kind)}, so their rates cannot be compared; mark all texts alike"
            )


def _selection(kind: Kind) -> str:
    if "unrecorded" in kind.selection:
        return "with --pos or --min-novelty"
    options = [
        f"--{name.replace('_', '-')} {','.join(value) if isinstance(value, list) else value}"
        for name, value in kind.selection.items()
    ]
    return (
        f"with {' '.join(options)}" if options else "without --pos, --min-novelty or --min-salience"
    )

"""Finds what a study's paths stand for: texts still to be marked, saved marks, or another study."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.formats import json_lines
from metaphor_allennlp.core.marks.document import MarkedDocument
from metaphor_allennlp.core.storage import check_format, file_checksum, read_json
from metaphor_allennlp.core.text.documents import Document, read_documents
from metaphor_allennlp.core.text.folders import expanded, files_among
from metaphor_allennlp.study.coding.recoding import with_marks
from metaphor_allennlp.study.inputs import named_corpora, study_file
from metaphor_allennlp.study.inputs.materials import Materials, Text, texts_of
from metaphor_allennlp.study.labels import Label, read_labels
from metaphor_allennlp.study.settings import Settings

RECORD = "study.json"
_NEED_THE_MODEL = ("language", "scheme", "pos", "lexicon")


@dataclass
class Sources:
    """`files` are those that are read. An earlier study brings its `labels` and its `inputs`."""

    documents: list[Document] = field(default_factory=list)
    marked: list[Text] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    inputs: list[dict[str, Any]] = field(default_factory=list)


def studies_among(paths: Sequence[str]) -> dict[str, Materials]:
    """Open those of the paths that are earlier studies."""
    folders = {n: Path(n).expanduser() for n in expanded(paths) if not named_corpora.is_named(n)}
    return {name: stored_materials(path) for name, path in folders.items() if holds_a_study(path)}


def what_stays(materials: Materials, folder: Path) -> Materials:
    """Add what the folder's earlier study hands on, whatever the inputs: its id and its labels."""
    if not (folder / study_file.FILE_NAME).is_file():
        return materials
    with study_file.opened(folder, writing=False) as opened:
        earlier = opened.listing()
    unlogged = map(Label.from_dict, earlier.get("labels", ()))
    keys = [[text.key, text.group] for text in materials.texts]
    is_same = keys == [[text["key"], text["group"]] for text in earlier.get("texts", ())]
    return replace(
        materials,
        id=earlier.get("id") or materials.id,
        asked=materials.asked or list(map(Label.from_dict, earlier.get("asked", ()))),
        labels=[*unlogged, *materials.labels],
        changed_since_version_1=earlier.get("changed_since_version_1", []) if is_same else [],
    )


def sources_of(
    paths: Sequence[str],
    studies: dict[str, Materials],
    settings: Settings,
    named: Collection[str],
    folder: Path | None,
) -> Sources:
    found, others = Sources(), []
    for name in expanded(paths):
        path = Path(name).expanduser()
        if named_corpora.is_named(name):
            found.documents += named_corpora.documents_of(name)
        elif earlier := studies.get(name):
            found.marked += [*earlier.texts, *earlier.ungrouped]
            if folder is None or path.resolve() != folder.resolve():
                found.labels += [*earlier.labels, *read_labels(path)]
            found.inputs += earlier.files.get("inputs", [])
        else:
            others.append(name)
    found.files += (files := _files(others, settings, folder))
    saved = [name for name in files if json_lines.is_saved(Path(name).expanduser())]
    for name in saved:
        found.marked += _saved(Path(name).expanduser())
    found.marked = _as_asked(found.marked, settings, named)
    if unmarked := [name for name in files if name not in saved]:
        read = read_documents(
            *unmarked, encoding=settings.encoding, text_column=settings.text_column
        )
        found.documents += [replace(each, name=_within(each.name, folder)) for each in read]
    names = Counter([d.name for d in found.documents] + [t.name for t in found.marked])
    if not names:
        raise MetaphorError("there are no texts among the inputs")
    name, times = names.most_common(1)[0]
    if times > 1:
        raise MetaphorError(f"{name}: {times} texts have this name; give each text once")
    return found


def record_in(folder: Path) -> dict[str, Any]:
    """The folder's study.json, or nothing if it has none that a study wrote."""
    try:
        found = read_json(folder / RECORD)
    except (MetaphorError, OSError):
        return {}
    if not (isinstance(found, dict) and found.get("format") == "study"):
        return {}
    check_format(found, "study", folder / RECORD)
    return found


def holds_a_study(folder: Path) -> bool:
    """Tell whether a folder has a study's record, or the marks of a study that was stopped."""
    return bool(record_in(folder)) or (folder / study_file.FILE_NAME).is_file()


def stored_materials(folder: Path) -> Materials:
    if not holds_a_study(folder):
        raise MetaphorError(f"{folder}: is no study's folder")
    if not (folder / study_file.FILE_NAME).is_file():
        raise MetaphorError(
            f"{folder}: holds no marks, which studies have kept in their folders only since 0.3; "
            f"run that study again with -s {folder}"
        )
    with study_file.opened(folder, writing=False) as opened:
        if materials := opened.materials():
            return materials
    raise MetaphorError(f"{folder}: that study was stopped; run it again, and it will go on")


def _files(paths: Sequence[str], settings: Settings, folder: Path | None) -> list[str]:
    """The study's own folder and tables are no texts, even where they lie among them."""
    own, tables = folder and folder.resolve(), {path.resolve() for path in settings.tables}
    files: dict[Path, str] = {}
    for given in paths:
        if (top := Path(given).expanduser().resolve()) == own:
            raise MetaphorError(f"{given}: is an input; give -s another folder for the results")
        for name in files_among([given]):
            path = Path(name).expanduser().resolve()
            is_result = own is not None and top in own.parents and own in path.parents
            if path in files:
                warn(f"{name}: is given twice, and counts once")
            elif path == top or not (is_result or path in tables):
                files[path] = name
    return list(files.values())


def _within(name: str, folder: Path | None) -> str:
    """A text inside the study's folder is named from there, so that the folder can be moved."""
    if folder is None:
        return name
    path, top = Path(os.path.abspath(name)), os.path.abspath(folder)
    return path.relative_to(top).as_posix() if path.is_relative_to(top) else name


def _saved(path: Path) -> Iterator[Text]:
    """The keys of marks that were made elsewhere come from their file's content."""
    whole = file_checksum(path) or uuid4().hex
    return texts_of((f"{whole}-{n}", each) for n, each in enumerate(json_lines.read_saved(path)))


def _as_asked(texts: list[Text], settings: Settings, named: Collection[str]) -> list[Text]:
    """Apply --threshold to saved marks. The other options of the model cannot be applied now."""
    given, wanted = [name for name in _NEED_THE_MODEL if name in named], settings.threshold
    for kind in dict.fromkeys(text.kind for text in texts):
        made_with = {"language": kind.language, "scheme": kind.scheme, **kind.selection}
        if unmet := [name for name in given if made_with.get(name) != getattr(settings, name)]:
            option = f"--{unmet[0].replace('_', '-')}"
            raise MetaphorError(f"{option} cannot change saved marks; give it to detect instead")
        if wanted is not None and wanted < kind.threshold:
            warn(f"saved marks have no source or novelty for scores under {kind.threshold:g}")
    if wanted is None or all(text.kind.threshold == wanted for text in texts):
        return texts

    def at_the_threshold(text: Text) -> tuple[str, MarkedDocument]:
        if (document := text.document).threshold == wanted:
            return text.key, document
        changed = replace(with_marks(document, document.scores >= wanted), threshold=wanted)
        return study_file.key_of(text.key, wanted), changed

    return list(texts_of(map(at_the_threshold, texts)))

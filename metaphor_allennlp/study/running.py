"""Runs a study, from its paths to its saved results."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.study.coding import earlier_marks
from metaphor_allennlp.study.coding.checked_files import read_checked, version_1_samples
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.inputs.gathering import gather
from metaphor_allennlp.study.inputs.given_paths import stored_materials
from metaphor_allennlp.study.inputs.marking import Marking, Progress
from metaphor_allennlp.study.inputs.materials import Materials
from metaphor_allennlp.study.labels import read_labels
from metaphor_allennlp.study.outputs.folder import claim
from metaphor_allennlp.study.results import Study, model_corpus_of
from metaphor_allennlp.study.settings import PathName, Settings, path_names


def run_study(
    paths: PathName | Iterable[PathName],
    *,
    folder: PathName | None = None,
    device: str = "cpu",
    scheduler: str | Workers | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Study:
    """Compare the metaphors in groups of texts. The keywords are the options of `allennlp study`.

    `paths` are files, folders, saved marks, named corpora, or the folders of earlier studies.
    `topics` is a dict of word lists, and `checked` a file or a list of files. With `folder`, the
    marks are stored there as they are made, so that a stopped run goes on, and the results are
    saved there. Without it, nothing is written. `progress` is called with the number of characters
    that are marked and their total, and may raise to stop the run.
    """
    settings = Settings.of(**options)
    place = None if folder is None else Path(folder).expanduser()
    workers = scheduler if isinstance(scheduler, Workers) else Workers(scheduler)
    names = path_names(paths)
    with claim(place, [*names, *model_files.files_of(settings.model)]) if place else nullcontext():
        marking = Marking(settings, place, device, workers, progress)
        materials = _with_checked_labels(gather(names, settings, place, marking))
        materials = _with_earlier_marks(materials, [*([place] if place else []), *names])
    return _finished(materials, place)


def update_study(folder: PathName, save: bool = True) -> Study:
    """Compute a saved study again, with the labels that have been added to its folder since.

    It needs neither the model nor the original files.
    """
    place = Path(folder).expanduser()
    return _finished(stored_materials(place), place, save)


def _with_checked_labels(materials: Materials) -> Materials:
    if not materials.settings.checked:
        return materials
    paths = [Path(name).expanduser() for name in materials.settings.checked]
    with materials.notices.collecting():
        checked = read_checked(paths, WordFinder(model_corpus_of(materials)[0]))
    again = set(map(repr, checked))  # An earlier study, given as the input, may have these too.
    earlier = [label for label in materials.labels if repr(label) not in again]
    return replace(materials, labels=[*earlier, *checked])


def _with_earlier_marks(materials: Materials, places: Iterable[PathName]) -> Materials:
    """Add the words that version 1 of this study marked differently, if its results are found.

    They may lie in the study's folder, in an input, or beside a checked file.
    """
    beside = (Path(name).parent for name in materials.settings.checked)
    samples = version_1_samples(Path(p).expanduser() for p in (*places, *beside))
    if not samples:
        return materials
    finder = WordFinder(model_corpus_of(materials)[0])
    changed = earlier_marks.changed_marks(samples, finder, materials.settings.seed)
    return replace(materials, changed_since_version_1=changed)


def _finished(materials: Materials, folder: Path | None, save: bool = True) -> Study:
    study = Study(materials, read_labels(folder) if folder else ())
    if folder and save:
        study.save(folder)
    return study

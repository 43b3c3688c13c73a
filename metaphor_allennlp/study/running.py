"""Runs a study, from its paths to its saved results."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import warn
from metaphor_allennlp.core.workers import Workers
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.study import upgrading
from metaphor_allennlp.study.coding.checked_files import read_checked
from metaphor_allennlp.study.coding.matching import WordFinder
from metaphor_allennlp.study.coding.merging import news
from metaphor_allennlp.study.inputs.gathering import gather
from metaphor_allennlp.study.inputs.given_paths import stored_materials, studies_among, what_stays
from metaphor_allennlp.study.inputs.marking import Marking, Progress
from metaphor_allennlp.study.inputs.materials import Materials
from metaphor_allennlp.study.labels import Label, read_labels
from metaphor_allennlp.study.layers import Layers
from metaphor_allennlp.study.names import counted
from metaphor_allennlp.study.outputs.folder import claim
from metaphor_allennlp.study.results import Study
from metaphor_allennlp.study.settings import PathName, Settings, path_names


def run_study(
    paths: PathName | Iterable[PathName],
    *,
    folder: PathName | None = None,
    device: str = "cpu",
    scheduler: str | Workers | None = None,
    progress: Progress | None = None,
    forget: str | Iterable[str] = (),
    export: bool = False,
    **options: Any,
) -> Study:
    """Compare the metaphors in groups of texts. The keywords are the options of `allennlp study`.

    `paths` are files, folders, saved marks, named corpora, or the folders of earlier studies. Such
    a study's options hold, unless they are given anew or are named in `forget`. `topics` is a dict
    of word lists, and `checked` a file or a list of files.

    With `folder`, the marks are stored there as they are made, so that a stopped run goes on, and
    the results are saved there. Without it, nothing is written. `progress` is called with the
    number of characters that are marked and their total, and may raise to stop the run.
    """
    named = Settings.named(**options)
    place = None if folder is None else Path(folder).expanduser()
    workers = scheduler if isinstance(scheduler, Workers) else Workers(scheduler)
    names = path_names(paths)
    inputs: list[PathName] = [*names, *model_files.files_of(named.get("model", Settings.model))]
    with claim(place, inputs) if place else nullcontext():
        studies = studies_among(names)
        earlier = next(iter(studies.values()), None)
        settings = (earlier.settings if earlier else Settings()).changed(named, forget)
        marking = Marking(settings, place, device, workers, progress)
        materials = gather(names, studies, settings, named.keys(), place, marking)
        del studies, earlier  # Their marks are now in `materials`, and may take gigabytes.
        if place:
            materials = what_stays(materials, place)
        log = read_labels(place) if place else []
        materials = _with_checked_labels(materials, log)
        materials = upgrading.with_earlier_marks(materials, [*([place] if place else []), *names])
        study = Study(materials, read_labels(place) if place else ())
        if place:
            study.save(place, export)
        return study


def update_study(folder: PathName, save: bool = True, export: bool = False) -> Study:
    """Compute a saved study again, with the labels that have been added to its folder since.

    It needs neither the model nor the original files.
    """
    place = Path(folder).expanduser()
    with claim(place) if save else nullcontext():
        study = Study(stored_materials(place), read_labels(place))
        if save:
            study.save(place, export)
        return study


def _with_checked_labels(materials: Materials, log: list[Label]) -> Materials:
    if not materials.settings.checked:
        return materials
    paths = [Path(name).expanduser() for name in materials.settings.checked]
    finder = WordFinder(Layers(materials).automatic)
    with materials.notices.collecting():
        added = list(news(read_checked(paths, finder), [*materials.labels, *log], finder))
        if withdrawn := sum(label.label is None for label in added):
            warn(f"the checked files withdraw {counted(withdrawn, 'label')}")
    return replace(materials, labels=[*materials.labels, *added])

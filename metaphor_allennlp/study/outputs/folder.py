"""Writes a study's folder, and never over a file that somebody else made or changed.

study.json records the checksum of each file that a run wrote. The new results are written aside
first, and the old ones are all removed before any new one is moved in, so a kill never leaves a mix
of two runs.
"""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaphor_allennlp.core.errors import MetaphorError, warn
from metaphor_allennlp.core.formats import tables
from metaphor_allennlp.core.storage import (
    file_checksum,
    format_stamp,
    refuse_to_replace,
    write_json,
)
from metaphor_allennlp.study import labels, upgrading
from metaphor_allennlp.study.inputs import study_file
from metaphor_allennlp.study.inputs.given_paths import RECORD, holds_a_study, record_in
from metaphor_allennlp.study.outputs import figures, record, word_tables
from metaphor_allennlp.study.statistics import keyness, mappings, stretches
from metaphor_allennlp.study.statistics.intervals import Row

if TYPE_CHECKING:
    from metaphor_allennlp.study.results import Study

PAGE, SAMPLE, METHODS, FIGURES = "report.html", "sample.csv", "methods.txt", "figures"
# These tables are written even with no rows. The others are written only if they have some.
EMPTY_HEADERS: dict[str, Sequence[str]] = {
    "keyness": keyness.COLUMNS,
    "mappings": mappings.COLUMNS,
    "metaphors": word_tables.METAPHOR_COLUMNS,
    "clusters": stretches.CLUSTER_COLUMNS,
    "chains": stretches.CHAIN_COLUMNS,
}
TABLES = (
    *("groups", "mappings", "metaphors", "keyness", "rates", "texts", "trends", "reference"),
    *("clusters", "chains", "agreement", "disagreements", "unmatched_labels", "words", "sample"),
    *("mapping_sample", "checked_mappings"),
)

# In a study of more words than this, these files take most of the time, so they must be asked for.
MANY_WORDS, BULKY = 500_000, ("words.csv", "metaphors.csv", PAGE)
_MANY_TEXTS = 10_000  # In such a study with more texts than this, texts.csv is held back too.

_STAGING, _LOCK = ".writing", ".lock"


def _file_of(table: str) -> str:
    return f"{table.replace('_', '-')}.csv"


@contextmanager
def claim(folder: Path, inputs: Iterable[str | Path] = ()) -> Iterator[None]:
    """Make the folder, or check that a study may be written there, and hold its lock.

    The command, Python and the page all change a study within this, from reading it to saving it,
    so none can undo what another has written. A failure leaves no new folder.
    """
    import filelock

    if folder.exists() and not folder.is_dir():
        raise MetaphorError(f"{folder}: is a file, and -s needs a folder")
    names = [PAGE, METHODS, RECORD, *(_file_of(table) for table in TABLES if "sample" not in table)]
    inputs = list(inputs)
    for name in names:
        refuse_to_replace(folder / name, inputs)
    is_study = holds_a_study(folder)
    if not is_study and (own := [name for name in names if (folder / name).exists()]):
        raise MetaphorError(
            f"{folder}: is no study's folder, and a study would replace its {own[0]}; "
            "give -s another folder"
        )
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(folder.resolve() / _LOCK, is_singleton=True):
            yield
    except (MetaphorError, OSError):
        if not is_study and study_file.remove_if_empty(folder):
            with suppress(OSError):
                (folder / _LOCK).unlink()
                if is_new:
                    folder.rmdir()
        raise


def save(study: "Study", folder: Path, export: bool = False) -> Path:
    """Save the labels, then the materials, then the results. Return the sample's file."""
    with claim(folder):
        known = set(map(repr, labels.read_labels(folder)))
        own = {repr(each): each for each in (*study.materials.labels, *study.own_labels)}
        if new := [label for line, label in own.items() if line not in known]:
            labels.append_labels(folder, new)
        staging = folder / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            _write_results(study, staging, () if export else held_back(study))
            with study_file.opened(folder) as opened:
                opened.save(study.materials)
            return _move_in(study, staging, folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def held_back(study: "Study") -> tuple[str, ...]:
    """List the files that are written only if they are asked for."""
    if len(study.corpus.marked) <= MANY_WORDS:
        return ()
    return (*BULKY, "texts.csv") if len(study.corpus.texts) > _MANY_TEXTS else BULKY


def _write_results(study: "Study", folder: Path, left_out: Sequence[str]) -> None:
    from metaphor_allennlp.study.page.builder import write_study_page

    for table in (each for each in TABLES if _file_of(each) not in left_out):
        written = _write_table(
            folder / _file_of(table), study.rows(table), EMPTY_HEADERS.get(table)
        )
        if written >= tables.SPREADSHEET_ROWS:
            parquet = tables.as_parquet(folder / _file_of(table))
            message = (
                f"{_file_of(table)} has {written:,} rows, and a spreadsheet opens only the first "
                f"{tables.SPREADSHEET_ROWS - 1:,}; {parquet.name} has them all, for R or pandas"
            )
            warn(message)
            study.warnings += [] if message in study.warnings else [message]
    (folder / METHODS).write_text(study.methods, "utf-8", errors="replace")
    figures.write(study.figures(), folder / FIGURES)
    if PAGE not in left_out:
        with (folder / PAGE).open("w", encoding="utf-8") as file:
            write_study_page(file, study)


def _write_table(path: Path, rows: Iterable[Row], empty_header: Sequence[str] | None) -> int:
    """Returns the number of rows."""
    rows, counter = iter(rows), count()
    first = list(islice(rows, 1))
    if header := list(first[0]) if first else empty_header:
        with path.open(
            "w", encoding=tables.SPREADSHEET_ENCODING, errors="replace", newline=""
        ) as f:
            values = (row.values() for row, _ in zip(chain(first, rows), counter, strict=False))
            tables.DelimitedSheet(f).append(chain([header], values))
    return next(counter)


def _move_in(study: "Study", staging: Path, folder: Path) -> Path:
    earlier = upgrading.set_results_aside(folder, record_in(folder))
    ours = _unchanged_files(folder, earlier, study.settings.tables)
    staged = [path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file()]
    checksums = {name: file_checksum(staging / name) for name in sorted(staged)}
    sample = _sample_entry(study, folder, earlier.get("sample", {}), ours, checksums.pop(SAMPLE))
    places = {name: _place_for(name, folder, ours, study.settings.tables) for name in checksums}
    files = {places[name]: checksum for name, checksum in checksums.items()}
    if sample != earlier.get("sample") or sample["file"] in ours:
        places[SAMPLE] = sample["file"]
    # A sample that holds somebody's labels may be their only copy by the next run.
    if sample["sha256"] and SAMPLE in places:
        files[sample["file"]] = sample["sha256"]

    unfinished = {"unfinished": True, "files": files, "removing": ours, "sample": sample}
    write_json(folder / RECORD, format_stamp("study") | unfinished)
    for name in ours:
        (folder / name).unlink()
    for name, place in places.items():
        (folder / place).parent.mkdir(exist_ok=True)
        (staging / name).replace(folder / place)
    write_json(folder / RECORD, record.record_of(study) | {"sample": sample, "files": files})
    return folder / sample["file"]


def _unchanged_files(folder: Path, earlier: dict[str, Any], given: list[Path]) -> dict[str, str]:
    """The files that are as an earlier run wrote them, and are not among this run's inputs."""
    inputs = {path.resolve() for path in given}
    recorded = chain(earlier.get("files", {}).items(), earlier.get("removing", {}).items())
    return {
        name: checksum
        for name, checksum in recorded
        if (path := (folder / name).resolve()).is_relative_to(folder.resolve())
        if path not in inputs and checksum and file_checksum(path) == checksum
    }


def _numbered(name: str) -> Iterator[str]:
    stem, _, ending = name.rpartition(".")
    return chain([name], (f"{stem}-{number}.{ending}" for number in count(2)))


def _place_for(name: str, folder: Path, ours: dict[str, str], given: list[Path]) -> str:
    """A file that was changed is moved aside, unless it is an input, which stays where it is."""
    path = folder / name
    if name in ours or not path.exists():
        return name
    if any(each.exists() and path.samefile(each) for each in given):
        free = next(
            each for each in _numbered(name) if each in ours or not (folder / each).exists()
        )
        warn(f"{path}: is an input, and is kept; the new one is {free}")
        return free
    edited = f"{name.removesuffix(path.suffix)}-edited{path.suffix}"
    free = next(each for each in _numbered(edited) if not (folder / each).exists())
    path.rename(folder / free)
    warn(f"{path}: had been changed, so it is kept as {free}")
    return name


def _sample_entry(
    study: "Study",
    folder: Path,
    earlier: dict[str, Any],
    ours: dict[str, str],
    checksum: str | None,
) -> dict[str, Any]:
    """People fill the sample in where it lies, so one that they have changed stays there."""
    drawn = {"draw": study.sample.draw, "words": len(study.sample.words)}
    is_same = drawn.items() <= earlier.items()
    if is_same and earlier["file"] not in ours and (folder / earlier["file"]).exists():
        return earlier
    name = next(each for each in _numbered(SAMPLE) if each in ours or not (folder / each).exists())
    if name not in (SAMPLE, earlier.get("file")):
        warn(f"{folder / SAMPLE}: is kept for your labels; the new sample is {name}")
    has_labels = bool(word_tables.labels_to_carry(study))
    return {"file": name, **drawn, "sha256": None if has_labels else checksum}

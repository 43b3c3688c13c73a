"""Finds the files that the user's paths stand for."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError, warn_left_out
from metaphor_allennlp.core.text import zip_folders

STANDARD_INPUT = "-"

# Systems and programs make these by themselves, so they are passed over without a word.
_SYSTEM_PREFIXES = (".", "~$")
_SYSTEM_NAMES = ("desktop.ini", "thumbs.db", "__macosx", "icon\r", "$recycle.bin")


def files_among(names: Iterable[str]) -> Iterator[str]:
    """Yield the files that are named, fit a pattern such as `*.txt`, or lie in a folder or a zip.

    A folder's files come in order of name. A warning names each one that is left out.
    """
    for name in expanded(names):
        folder = Path(name).expanduser()
        if zip_folders.is_zip(folder):
            yield from _files_in_zip(folder) or [name]
        elif name == STANDARD_INPUT or not folder.is_dir():
            yield name
        else:
            inside = [str(path) for path in _files_below(folder, folder.resolve(), set())]
            yield from inside or [name]  # Reading an empty folder gives the error.


def expanded(names: Iterable[str]) -> Iterator[str]:
    """Expand `*` and `?` in a name that no file has, since Windows's shells do not."""
    for name in names:
        path = os.path.expanduser(name)
        is_pattern = ("*" in name or "?" in name) and not os.path.lexists(path)
        found = glob.glob(path.replace("[", "[[]"), recursive=True) if is_pattern else []
        if "**" in name:  # The pattern itself reaches the files in those folders.
            found = [each for each in found if not os.path.isdir(each)]
        yield from sorted(each for each in found if not is_systems(Path(each))) or [name]


def is_systems(path: Path) -> bool:
    return path.name.startswith(_SYSTEM_PREFIXES) or path.name.lower() in _SYSTEM_NAMES


def _files_in_zip(path: Path) -> list[str]:
    """List an archive's texts. One that cannot be opened has none, and reading it says why."""
    from metaphor_allennlp.core.text.readers import choice

    try:
        names = zip_folders.members(zip_folders.archive_at(path), path)
    except MetaphorError:
        return []
    found = []
    for name in names:
        if any(is_systems(Path(part)) for part in name.split("/")):
            continue
        if choice.is_read_in_a_folder(path / name):
            found.append(str(path / name))
        else:
            warn_left_out(path / name, choice.no_reader(path / name))
    return found


def _files_below(folder: Path, top: Path, followed: set[Path]) -> Iterator[Path]:
    """Walk a folder. `followed` holds the real paths of the folders that have been read."""
    from metaphor_allennlp.core.text.readers import choice

    try:
        paths = sorted(path for path in folder.iterdir() if not is_systems(path))
    except OSError as error:
        warn_left_out(folder, f"this folder cannot be read ({error.strerror})")
        return
    for path in paths:
        if os.path.isdir(path):
            if reason := _reason_to_leave_out(path, top, followed):
                warn_left_out(path, reason)
            else:
                yield from _files_below(path, top, followed)
        elif not os.path.isfile(path):
            warn_left_out(path, "is a broken link, or no ordinary file")
        elif not os.access(path, os.R_OK) or choice.is_read_in_a_folder(path):
            yield path
        else:
            warn_left_out(path, choice.no_reader(path))


def _reason_to_leave_out(folder: Path, top: Path, followed: set[Path]) -> str | None:
    real = folder.resolve()
    is_link = real != folder.parent.resolve() / folder.name
    is_in_view = real.is_relative_to(top) and not any(
        is_systems(Path(part)) for part in real.relative_to(top).parts
    )
    if os.path.isfile(folder / "study.json"):
        return "holds the results of a study, and no texts"
    if top.is_relative_to(real):
        return "is a link back to a folder that holds it"
    if real in followed or (is_link and is_in_view):
        return "is the same folder as one that is read under another name"
    followed.add(real)
    return None

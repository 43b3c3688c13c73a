"""The files that the user drops on the page, which are copied into the study's folder."""

import filecmp
import io
import shutil
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import IO

from werkzeug.security import safe_join

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import file_checksum, written_whole
from metaphor_allennlp.core.text import zip_folders
from metaphor_allennlp.core.text.decoding import ending_of
from metaphor_allennlp.core.text.folders import is_systems
from metaphor_allennlp.core.text.readers import rows
from metaphor_allennlp.core.text.readers.choice import is_read_in_a_folder
from metaphor_allennlp.study.names import listed

LARGEST_FILE = 200_000_000
MOST_BYTES = 2_000_000_000
MOST_FILES = 50_000
TEXTS = "texts"
TABLES = ("metadata", "codebook")
UPLOADS, REMOVED = "uploads", "removed"


class Uploads:
    """Each kind of file has a folder under `uploads/`. What is removed or replaced is set aside."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._sizes: dict[Path, int] | None = None

    def folder_of(self, kind: str) -> Path:
        if kind not in (TEXTS, *TABLES):
            raise MetaphorError(f"there are no files of the kind {kind!r}")
        return self._inside(self._folder / UPLOADS / kind)

    def holds(self, name: str) -> bool:
        """Whether a study's input was an upload, though its folder may have been moved since."""
        parts = Path(name).parts
        return any(pair[0] == UPLOADS and pair[1] in (TEXTS, *TABLES) for pair in pairwise(parts))

    def names(self, kind: str) -> list[str]:
        top = self.folder_of(kind)
        paths = [self._inside(path) for path in top.rglob("*")]
        return sorted(path.relative_to(top).as_posix() for path in paths if path.is_file())

    def table(self, kind: str) -> Path | None:
        return next((self.folder_of(kind) / name for name in self.names(kind)), None)

    def sheets(self) -> list[Path]:
        """List the tables among the texts."""
        paths = (self.folder_of(TEXTS) / name for name in self.names(TEXTS))
        return [path for path in paths if ending_of(path) in rows.ENDINGS]

    def checksums(self) -> set[str | None]:
        """Give the checksums of the files that a study would read."""
        texts = (self.folder_of(TEXTS) / name for name in self.names(TEXTS))
        read = filter(is_read_in_a_folder, (path for path in texts if not is_systems(path)))
        return set(map(file_checksum, (*read, *filter(None, map(self.table, TABLES)))))

    def add(self, kind: str, name: str, content: IO[bytes], size: int) -> str | None:
        """Store a file, and return the name of any other that it replaces."""
        if kind == TEXTS and name.lower().endswith(".zip"):
            return self._add_zip(name, content)
        return self._add_file(kind, name, content, size)

    def _add_file(self, kind: str, name: str, content: IO[bytes], size: int) -> str | None:
        path = self._path(kind, name)
        sizes = self._known_sizes()
        is_too_many = path not in sizes and len(sizes) >= MOST_FILES
        if is_too_many or sum(sizes.values()) - sizes.get(path, 0) + size > MOST_BYTES:
            raise MetaphorError(
                f"the page takes at most {MOST_FILES:,} files and {MOST_BYTES / 1e9:g} GB; "
                "for more, use allennlp study"
            )
        earlier = self.table(kind) if kind in TABLES else path
        with written_whole(path) as partial:
            with partial.open("wb") as file:
                shutil.copyfileobj(content, file)
            is_repeat = earlier == path and path.exists() and filecmp.cmp(path, partial, False)
            replaced = earlier if earlier and earlier.exists() and not is_repeat else None
            if replaced:
                self._set_aside(replaced)
        sizes[path] = size
        return replaced.relative_to(self.folder_of(kind)).as_posix() if replaced else None

    def _add_zip(self, name: str, content: IO[bytes]) -> str | None:
        """Unpack an archive into a folder of its own name."""
        archive, replaced = zip_folders.opened(io.BytesIO(content.read()), name), []
        for member in zip_folders.members(archive, name):
            with archive.open(member) as file:
                size = archive.getinfo(member).file_size
                replaced.append(self._add_file(TEXTS, f"{name[:-4]}/{member}", file, size))
        return listed([each for each in replaced if each]) or None

    def remove(self, kind: str, name: str) -> None:
        if not (path := self._path(kind, name)).exists():
            raise MetaphorError(f"{name}: is not among the study's files")
        self._set_aside(path)

    def _set_aside(self, path: Path) -> None:
        top = self._inside(self._folder / REMOVED)
        top.mkdir(exist_ok=True)
        path.rename(Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=top), path.name))
        self._sizes = None

    def _known_sizes(self) -> dict[Path, int]:
        if self._sizes is None:
            files = filter(Path.is_file, (self._folder / UPLOADS).rglob("*"))
            self._sizes = {path: path.stat().st_size for path in files}
        return self._sizes

    def _path(self, kind: str, name: str) -> Path:
        joined = safe_join(str(self.folder_of(kind)), name)
        if joined is None or "\0" in name or Path(joined) == self.folder_of(kind):
            raise MetaphorError(f"{name!r} is not a name for a file in the study's folder")
        return self._inside(Path(joined))

    def _inside(self, path: Path) -> Path:
        if not path.resolve().is_relative_to(self._folder):
            raise MetaphorError(f"{path}: is a link to something outside the study's folder")
        return path

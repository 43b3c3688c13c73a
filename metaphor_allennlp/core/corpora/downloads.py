"""The files behind named data: found on this machine, downloaded or rebuilt, and always checked."""

import gzip
import hashlib
import os
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from metaphor_allennlp.core.corpora.rebuild import RECIPES
from metaphor_allennlp.core.errors import DataUnavailableError, MetaphorError
from metaphor_allennlp.core.storage import RESOURCES, cache_folder, read_json, written_whole
from metaphor_allennlp.core.text.decoding import open_bytes

_TIMEOUT = (5, 60)  # Seconds to connect, and to wait for more bytes.


@dataclass(frozen=True)
class StoredFile:
    """Says where a data file comes from. `sha256` is of the content before any gzip.

    With a `recipe`, the file is rebuilt from the stored file `source`, or from what `url` gives.
    Where it has both, `source` is any copy of that download which is on this machine.
    """

    path: str
    sha256: str
    url: str | None = None
    recipe: str | None = None
    source: str | None = None


@cache
def manifest() -> dict[str, StoredFile]:
    entries = read_json(RESOURCES / "files.json")
    return {path: StoredFile(path, **entry) for path, entry in entries.items()}


def find(name: str) -> Path | None:
    """The file in $METAPHOR_DATA or else in the cache, gzipped or not, without checking it."""
    chosen = os.environ.get("METAPHOR_DATA")
    folders = [Path(chosen).expanduser()] if chosen else []
    plain = name.removesuffix(".gz")
    places = (
        folder / variant
        for folder in (*folders, cache_folder() / "data")
        for variant in (plain, f"{plain}.gz")
    )
    return next((place for place in places if place.is_file()), None)


def fetch(name: str) -> Path:
    """The path of a checked copy of the file, which is put in the cache if there is none."""
    file = manifest()[name]
    found = find(name)
    if found is not None:
        with open_bytes(found) as stream:
            if _sha256(stream) != file.sha256:
                raise MetaphorError(
                    f"{found}: does not match its checksum; delete it to have it fetched again"
                )
        return found

    # The work is done outside the cache, so even a killed download leaves nothing there.
    with tempfile.TemporaryDirectory(prefix="metaphor-") as scratch:
        content = Path(scratch, "content")
        if file.recipe is None:
            _download(file, content)
        else:
            local = file.source and (find if file.url else fetch)(file.source)
            source = local or _download(file, Path(scratch, "source"))
            with content.open("w", encoding="utf-8", newline="\n") as output:
                output.writelines(f"{line}\n" for line in RECIPES[file.recipe](source))
        return _keep(file, content)


def _keep(file: StoredFile, content: Path) -> Path:
    path = cache_folder() / "data" / file.path
    with content.open("rb") as stream:
        if _sha256(stream) != file.sha256:
            raise MetaphorError(
                f"{file.path}: what came from {file.url or file.source} does not match the "
                "checksum, and was not kept"
            )
        stream.seek(0)
        with (
            written_whole(path) as partial,
            gzip.open(partial, "wb", 1) if path.suffix == ".gz" else partial.open("wb") as output,
        ):
            shutil.copyfileobj(stream, output)
    return path


def is_offline() -> bool:
    return os.environ.get("METAPHOR_OFFLINE", "").lower() not in ("", "0", "false", "no")


def _sha256(stream: Any) -> str:
    return hashlib.file_digest(stream, "sha256").hexdigest()


def _download(file: StoredFile, destination: Path) -> Path:
    import requests

    missing = f"{file.path} is not in $METAPHOR_DATA or the cache"
    if file.url is None:
        raise DataUnavailableError(f"{missing}, and it has no public address")
    if is_offline():
        raise DataUnavailableError(f"{missing}, and METAPHOR_OFFLINE forbids downloading it")
    try:
        with requests.get(file.url, stream=True, timeout=_TIMEOUT) as response:
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0)) or None
            bar = tqdm(desc=file.path, total=size, unit="B", unit_scale=True, leave=False, delay=1)
            with bar, destination.open("wb") as output:
                for chunk in response.iter_content(1 << 16):
                    bar.update(output.write(chunk))
    except requests.RequestException as error:
        reply = error.response
        cause = type(error).__name__ if reply is None else f"HTTP {reply.status_code}"
        raise DataUnavailableError(
            f"{missing}, and downloading {file.url} failed ({cause})"
        ) from error
    return destination

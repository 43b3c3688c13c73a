"""Writing and opening model archives."""

import glob
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.storage import check_format, read_json, written_whole

ARCHIVE = "model.tar.gz"
FORMAT_FILE = "format.json"


def write_archive(
    folder: str | Path, weights: str = "best.th", include_in_archive: list[str] | None = None
) -> None:
    """AllenNLP's archive with our format stamp. Weights barely compress, so gzip does not try."""
    folder = Path(folder)
    patterns = ["config.json", FORMAT_FILE, "meta.json", "vocabulary", *(include_in_archive or [])]
    with (
        written_whole(folder / ARCHIVE) as partial,
        tarfile.open(partial, "w:gz", compresslevel=1, dereference=True) as archive,
    ):
        for pattern in patterns:
            for name in sorted(glob.glob(pattern, root_dir=folder)):
                archive.add(folder / name, name)
        archive.add(folder / Path(weights).name, "weights.th")


@contextmanager
def opened_model(model: str | Path) -> Iterator[Path]:
    """A checked folder that AllenNLP's `load_archive` can read, for a run folder or an archive."""
    path = Path(model).expanduser()
    if path.is_dir() and not any((path / name).exists() for name in ("best.th", "weights.th")):
        if not (path / ARCHIVE).exists():
            raise MetaphorError(f"{model}: this folder holds no trained model")
        path /= ARCHIVE
    if not path.exists():
        raise MetaphorError(f"{model}: no such run folder or model archive")
    if path.is_dir():
        yield _checked(path, model)
        return
    with tempfile.TemporaryDirectory(prefix="metaphor-") as folder:
        try:
            with tarfile.open(path) as archive:
                archive.extractall(folder, filter="data")
        except tarfile.FilterError as error:
            raise MetaphorError(f"{model}: refused, since {error}") from error
        except (tarfile.TarError, EOFError, zlib.error) as error:
            raise MetaphorError(f"{model}: not a model archive, or only part of one") from error
        yield _checked(Path(folder), model)


def _checked(folder: Path, model: str | Path) -> Path:
    if (folder / FORMAT_FILE).exists():  # A model from AllenNLP's own functions has no stamp.
        check_format(read_json(folder / FORMAT_FILE), "model", model)
    for name in ("config.json", "vocabulary"):
        if not (folder / name).exists():
            raise MetaphorError(f"{model}: not a whole model, since it has no {name}")
    read_json(folder / "config.json")  # AllenNLP would run it as Jsonnet, which can read files.
    if not any(zipfile.is_zipfile(folder / name) for name in ("best.th", "weights.th")):
        raise MetaphorError(f"{model}: its weights are missing or damaged")
    return folder

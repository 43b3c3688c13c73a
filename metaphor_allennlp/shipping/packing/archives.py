"""Writing and opening model archives."""

import glob
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models import Archive, load_archive

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import check_format, read_json, write_json, written_whole
from metaphor_allennlp.detection.engines import local_paths, packed
from metaphor_allennlp.detection.engines.model_files import (
    ARCHIVE,
    PACKED,
    loose_weights,
    model_file,
)
from metaphor_allennlp.shipping.packing import untrusted
from metaphor_allennlp.shipping.packing.faults import config_faults
from metaphor_allennlp.shipping.teacher import state_of

FORMAT_FILE = "format.json"


def write_archive(
    folder: str | Path, weights: str = "best.th", include_in_archive: list[str] | None = None
) -> None:
    """Write AllenNLP's archive, with our format stamp and without the author's paths or name.

    Weights barely compress, so gzip does not try.
    """
    folder = Path(folder)
    patterns = [FORMAT_FILE, "meta.json", "vocabulary", *(include_in_archive or [])]
    members = {name: folder / name for p in patterns for name in glob.glob(p, root_dir=folder)}
    with (
        tempfile.TemporaryDirectory(prefix="metaphor-") as scratch,
        written_whole(folder / ARCHIVE) as partial,
        tarfile.open(partial, "w:gz", compresslevel=1, dereference=True) as archive,
    ):
        config = Path(scratch, "config.json")
        write_json(config, local_paths.without_paths(read_json(folder / config.name)))
        members |= {config.name: config, "weights.th": folder / Path(weights).name}
        for name, path in sorted(members.items()):
            archive.add(path, name, filter=_without_owner)


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


@contextmanager
def opened_model(model: str | Path) -> Iterator[Path]:
    """A checked folder that AllenNLP's `load_archive` can read, for any MODEL argument."""
    if weights := loose_weights(model):
        with untrusted.guarded(_checked_config(weights.parent, model), model):
            yield weights.parent
        return
    path = model_file(model)
    unpack = _unpack_safetensors if path.suffix == PACKED else _unpack_archive
    with tempfile.TemporaryDirectory(prefix="metaphor-") as folder:
        unpack(path, Path(folder))
        config = local_paths.with_paths(_checked_config(Path(folder), model))
        write_json(Path(folder, "config.json"), config)
        with untrusted.guarded(config, model):
            yield Path(folder)


def load(
    model: str | Path, encoder: str | None = None, cuda_index: int = -1, precision: str = "auto"
) -> Archive:
    """Open any stored model. With the precision `auto`, each part keeps the one in its config."""
    with opened_model(model) as folder, config_faults(model):
        config = read_json(folder / "config.json")
        overrides = encoder_overrides(config, encoder)
        if precision != "auto":
            overrides |= {key: precision for key, _ in _settings(config, "precision")}
        return load_archive(folder, cuda_index, overrides=overrides)


def pack(archive: Archive) -> packed.PackedModel:
    state = archive.model.state_dict()
    tensors = {k: v.float() if v.is_floating_point() else v for k, v in state.items()}
    weights = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
    return packed.PackedModel(archive.config.as_dict(quiet=True), weights)


def encoder_overrides(config: dict[str, Any], encoder: str | None) -> dict[str, str]:
    """What makes the model use a copy of its encoder."""
    if encoder is None:
        return {}
    named = dict(_settings(config, "model_name"))
    if len(set(named.values())) != 1:
        raise ValueError("has no single encoder that a folder could replace")
    return dict.fromkeys([*named, *dict(_settings(config, "vocabulary_of"))], encoder)


def _settings(config: Any, name: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The dotted key and the value of each setting of that name."""
    for key, value in config.items() if isinstance(config, dict) else ():
        if key == name:
            yield prefix + key, value
        yield from _settings(value, name, f"{prefix}{key}.")


def _unpack_archive(path: Path, folder: Path) -> None:
    untrusted.require_tar_filters()
    try:
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter=untrusted.tar_filter())
    except tarfile.FilterError as error:
        raise MetaphorError(f"{path}: refused, since {error}") from error
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise MetaphorError(f"{path}: not a model archive, or only part of one") from error


def _unpack_safetensors(path: Path, folder: Path) -> None:
    stored = packed.load(path)
    write_json(folder / "config.json", stored.config)
    Vocabulary().save_to_files(str(folder / "vocabulary"))
    torch.save(state_of(stored), folder / "weights.th")


def _checked_config(folder: Path, model: str | Path) -> dict[str, Any]:
    if (folder / FORMAT_FILE).exists():  # A model from AllenNLP's own functions has no stamp.
        check_format(read_json(folder / FORMAT_FILE), "model", model)
    for name in ("config.json", "vocabulary"):
        if not (folder / name).exists():
            raise MetaphorError(f"{model}: not a whole model, since it has no {name}")
    # AllenNLP would run it as Jsonnet, which can read files.
    config = read_json(folder / "config.json")
    if not (isinstance(config, dict) and {"model", "dataset_reader"} <= config.keys()):
        raise MetaphorError(f"{model}: its config has no model or no dataset_reader")
    untrusted.check_weights(loose_weights(folder) or folder / "weights.th", model)
    return config

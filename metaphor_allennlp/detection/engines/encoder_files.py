"""The files of a pretrained encoder, which is named as `name`, `name@revision` or a folder."""

import hashlib
import re
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import EncoderUnavailableError, MetaphorError, warn
from metaphor_allennlp.core.storage import RESOURCES
from metaphor_allennlp.detection.engines.local_paths import with_paths

WEIGHTS = "model*.safetensors"
PACKAGED = "all-MiniLM-L6-v2-int8"  # In the package. Models depend on it, so it never changes.
SCALE = "_scale"  # An int8 matrix is multiplied by the tensor that has this after its name.

_TOKENIZERS = (["tokenizer.json"], ["vocab.txt"], ["vocab.json", "merges.txt"], ["*.model"])
_FILES = ["config.json", "tokenizer*.json", "vocab.*", "merges.txt", "*.model", f"{WEIGHTS}*"]
_ELSEWHERE = "give its folder as --encoder, or as a config's model_name"
_BUSY = (429, 500, 502, 503, 504)
_PAUSES = (2, 10, 30)  # Seconds before each further try, while the hub is busy.


def encoder_folder(model_name: str) -> Path:
    """The folder with the encoder's files. They are downloaded if they are not on this machine."""
    model_name = with_paths(model_name)
    folder = RESOURCES / PACKAGED if model_name == PACKAGED else Path(model_name).expanduser()
    if not folder.is_dir():
        if not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?(@.+)?", model_name):
            raise MetaphorError(
                f"encoder {model_name}: no such folder; if it has moved, {_ELSEWHERE}"
            )
        folder = _from_hub(model_name)
    if missing := _missing(folder):
        raise MetaphorError(f"encoder {model_name}: needs {missing}")
    return folder


@cache
def _from_hub(model_name: str) -> Path:
    import huggingface_hub  # It takes a while to import, and a model that is ready needs no files.

    name, _, revision = model_name.partition("@")
    options: dict[str, Any] = {"revision": revision or None, "allow_patterns": _FILES}
    with suppress(OSError, ValueError):
        cached = Path(huggingface_hub.snapshot_download(name, local_files_only=True, **options))
        if not _missing(cached):
            return cached
    pauses = iter(_PAUSES)
    while True:
        try:
            # The download itself would wait for ever on a network that does not answer.
            address = huggingface_hub.hf_hub_url(name, "config.json", revision=revision or None)
            patience = huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT
            huggingface_hub.get_hf_file_metadata(address, timeout=patience)
            return Path(huggingface_hub.snapshot_download(name, **options))
        except Exception as error:  # The hub client's errors share no narrower base.
            if not _busy_status(error) or (pause := next(pauses, None)) is None:
                raise EncoderUnavailableError(_download_failure(model_name, error)) from error
            warn(f"the hub is busy (HTTP {_busy_status(error)}); trying again in {pause} s")
            time.sleep(pause)


def _busy_status(error: BaseException | None) -> int | None:
    """The HTTP status behind an error, if it is one that says to try again later."""
    if error is None:
        return None
    status = getattr(getattr(error, "response", None), "status_code", None)
    return status if status in _BUSY else _busy_status(error.__cause__)


def _download_failure(model_name: str, error: Exception) -> str:
    name, _, revision = model_name.partition("@")
    pinned = f" --revision {revision}" if revision else ""
    by_hand = f"run `hf download {name}{pinned} --local-dir FOLDER` on another machine"
    if status := _busy_status(error):
        cause = "is limiting this network's requests" if status == 429 else "is out of order"
        login = " (a login with `hf auth login` raises the limit)" if status == 429 else ""
        return (
            f"encoder {model_name}: cannot be downloaded now, since the hub {cause} "
            f"(HTTP {status}); try again in a few minutes{login}, or {by_hand} and {_ELSEWHERE}"
        )
    moved = "" if revision else f"if it is a folder that has moved, {_ELSEWHERE}; otherwise "
    return (
        f"encoder {model_name}: not a folder, not in the hub's cache, and downloading it failed "
        f"({type(error).__name__}); {moved}check the name and the network, or {by_hand} and "
        f"{_ELSEWHERE}"
    )


def _missing(folder: Path) -> str | None:
    """What the folder lacks, if anything. transformers would make up what it does not find."""
    weights = {path.name for path in folder.glob(WEIGHTS)}
    if not (weights and (folder / "config.json").is_file()):
        return "config.json and model.safetensors"
    if shard := re.fullmatch(r"model-\d+-of-(\d+)\.safetensors", min(weights)):
        count = shard[1]
        shards = {f"model-{n + 1:0{len(count)}}-of-{count}.safetensors" for n in range(int(count))}
        if shards - weights:
            return f"{min(shards - weights)}, a part of its weights"
    if not any(all(any(folder.glob(name)) for name in names) for names in _TOKENIZERS):
        return "tokenizer.json, or its tokenizer's vocabulary files"
    return None


def is_pinned(model_name: str) -> bool:
    return model_name == PACKAGED or re.fullmatch(r".+@[0-9a-f]{40}", model_name) is not None


def encoder_revision(model_name: str) -> str:
    """The hub's commit, or for the user's own folder a digest of its files."""
    folder = encoder_folder(model_name)
    if model_name == PACKAGED or not Path(with_paths(model_name)).expanduser().is_dir():
        return folder.name
    digest = hashlib.sha256()
    for path in sorted({path for pattern in _FILES for path in folder.glob(pattern)}):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()

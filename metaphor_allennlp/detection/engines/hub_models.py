"""Fetches a model that is named as `owner/name` or `owner/name@revision` on the hub."""

import re
from functools import cache
from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError

MAX_GIGABYTES = 8

_NAME = re.compile(r"(?P<prefix>hf://)?(?P<repository>(?P<owner>\w[\w.-]*)/[\w.-]+)(@(?P<at>.+))?")
_PACKED, _ARCHIVE = "model.safetensors", "model.tar.gz"


def is_hub_name(model: str) -> bool:
    """Whether to ask the hub. A mistyped path must not fetch someone else's model."""
    if not (name := _NAME.fullmatch(model)):
        return False
    looks_like_a_file = model.endswith((".safetensors", ".gz", ".th"))
    is_local = name["owner"] == "runs" or Path(name["owner"]).exists()
    return bool(name["prefix"]) or not (looks_like_a_file or is_local)


@cache
def fetch(model: str) -> Path:
    """Return the model's file in the hub's cache. The hub is asked only if it is not there."""
    import huggingface_hub  # It takes a while to import.

    name = _NAME.fullmatch(model)
    assert name is not None
    repository, revision = name["repository"], name["at"]
    for file in (_PACKED, _ARCHIVE):
        cached = huggingface_hub.try_to_load_from_cache(repository, file, revision=revision)
        is_encoder = isinstance(cached, str) and Path(cached).with_name("config.json").exists()
        if isinstance(cached, str) and not (file == _PACKED and is_encoder):
            return Path(cached)
    try:
        file = _choose_file(model, repository, revision)
        return Path(huggingface_hub.hf_hub_download(repository, file, revision=revision))
    except MetaphorError:
        raise
    except Exception as error:  # The hub client's errors share no narrower base.
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status == 429:
            cause = "the hub is limiting requests; try again in a few minutes"
        elif status in (401, 403, 404):
            cause = "the hub has no such model or revision, or it is private (set HF_TOKEN)"
        else:
            cause = f"the hub could not be reached ({type(error).__name__})"
        raise MetaphorError(f"{model}: no such run folder or model archive, and {cause}") from error


def _choose_file(model: str, repository: str, revision: str | None) -> str:
    import huggingface_hub

    def size_of(file: str) -> int | None:
        address = huggingface_hub.hf_hub_url(repository, file, revision=revision)
        patience = huggingface_hub.constants.HF_HUB_ETAG_TIMEOUT
        try:
            return huggingface_hub.get_hf_file_metadata(address, timeout=patience).size or 0
        except huggingface_hub.errors.EntryNotFoundError:
            return None

    # Beside a config.json, model.safetensors is the weights of a transformers model.
    for file in (_PACKED, _ARCHIVE) if size_of("config.json") is None else (_ARCHIVE,):
        if (size := size_of(file)) is None:
            continue
        if size > MAX_GIGABYTES * 1e9:
            raise MetaphorError(f"{model}: refused, since {file} is over {MAX_GIGABYTES} GB")
        return file
    raise MetaphorError(
        f"{model}: this repository on the hub holds neither a run's {_ARCHIVE} nor a "
        f"{_PACKED} from `allennlp export-model`"
    )

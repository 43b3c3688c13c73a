"""Pretrained encoders, named as `name`, `name@revision` or a folder."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import huggingface_hub
import safetensors
import torch
import transformers
from huggingface_hub import constants

from metaphor_allennlp.errors import MetaphorError

_WEIGHTS = "model*.safetensors"
_FILES = ["config.json", "tokenizer*.json", "vocab.*", "merges.txt", "*.model", f"{_WEIGHTS}*"]
_PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}

# torch keeps compiled bfloat16 code for the last 1,024 shapes, and nearly every batch is a new one.
# That comes to hundreds of megabytes which are seldom used again. It reads these at first use.
for _cache_size in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache_size, "64")


@cache
def encoder_folder(model_name: str) -> Path:
    """The encoder's files. The hub is asked only if they are not on this machine."""
    if Path(model_name).expanduser().is_dir():
        folder = Path(model_name).expanduser()
    else:
        name, _, revision = model_name.partition("@")
        options: dict[str, Any] = {"revision": revision or None, "allow_patterns": _FILES}
        with suppress(OSError, ValueError):
            cached = Path(huggingface_hub.snapshot_download(name, local_files_only=True, **options))
            if _is_whole(cached):
                return cached
        try:
            # The download itself would wait for ever on a network that does not answer.
            address = huggingface_hub.hf_hub_url(name, "config.json", revision=revision or None)
            huggingface_hub.get_hf_file_metadata(address, timeout=constants.HF_HUB_ETAG_TIMEOUT)
            folder = Path(huggingface_hub.snapshot_download(name, **options))
        except Exception as error:  # The hub client's errors share no narrower base.
            pinned = f" --revision {revision}" if revision else ""
            raise MetaphorError(
                f"encoder {model_name}: not a folder, not in the hub's cache, and downloading it "
                f"failed ({type(error).__name__}); check the name and the network, or run "
                f"`hf download {name}{pinned} --local-dir FOLDER` on another machine and give "
                "that folder as detect's --encoder or a config's model_name"
            ) from error
    if not _is_whole(folder):
        raise MetaphorError(f"encoder {model_name}: needs config.json and model.safetensors")
    return folder


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob(_WEIGHTS))


def encoder_revision(model_name: str) -> str:
    """The hub's commit, or for the user's own folder a digest of its config and weights."""
    folder = encoder_folder(model_name)
    if not Path(model_name).expanduser().is_dir():
        return folder.name
    digest = hashlib.sha256()
    for path in [folder / "config.json", *sorted(folder.glob(_WEIGHTS))]:
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def load_config(model_name: str) -> Any:
    folder = encoder_folder(model_name)
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


@cache
def load_tokenizer(model_name: str) -> Any:
    """Each word gets its leading space."""
    return transformers.AutoTokenizer.from_pretrained(
        encoder_folder(model_name), add_prefix_space=True, trust_remote_code=False
    )


def load_encoder(
    model_name: str,
    dtype: torch.dtype = torch.float32,
    attention: str | None = None,
    **settings: Any,
) -> Any:
    """`settings` change the encoder's own config."""
    folder, config = encoder_folder(model_name), load_config(model_name)
    config.update(settings)
    # transformers would map the file into memory, where it lies whole beside any converted copy.
    state = dict(_weights(folder, dtype))
    # Loading may draw random numbers, and when it happens depends on what is cached.
    with torch.random.fork_rng(devices=[]), quietly():
        encoder = transformers.MODEL_MAPPING[type(config)].from_pretrained(
            None,
            config=config,
            state_dict=state,
            dtype=dtype,
            attn_implementation=attention,
            use_safetensors=True,
        )
    if hasattr(encoder, "pooler"):
        encoder.pooler = None
    return encoder


def _weights(folder: Path, dtype: torch.dtype) -> Iterator[tuple[str, torch.Tensor]]:
    for path in folder.glob(_WEIGHTS):
        with safetensors.safe_open(path, "pt", backend="pread") as file:
            for name in file.keys():  # noqa: SIM118
                tensor = file.get_tensor(name)
                yield name, tensor.to(dtype) if tensor.is_floating_point() else tensor


@contextmanager
def quietly() -> Iterator[None]:
    """transformers would report, as if it were a fault, that the pretraining head goes unused."""
    level = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    hook = transformers.logging.set_tqdm_hook(
        lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True})
    )
    try:
        yield
    finally:
        transformers.logging.set_verbosity(level)
        transformers.logging.set_tqdm_hook(hook)


def autocast(precision: str, device: torch.device) -> torch.autocast:
    """Products within this run at that precision. What trains stays in float32."""
    reduced = choose_dtype(precision, device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=reduced)


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """`auto` is bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    if precision in _PRECISIONS:
        return _PRECISIONS[precision]
    if precision != "auto":
        raise MetaphorError(f"precision must be auto, float32 or bfloat16, not {precision!r}")
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32

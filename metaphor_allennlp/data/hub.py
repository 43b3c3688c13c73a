"""Pretrained encoders and their tokenizers, through transformers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import safetensors
import torch
import transformers

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.detection.engines.encoder_files import SCALE, WEIGHTS, encoder_folder

_PRECISIONS = {"float32": torch.float32, "bfloat16": torch.bfloat16}


def load_config(model_name: str) -> Any:
    folder = encoder_folder(model_name)
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


@cache
def load_tokenizer(model_name: str) -> Any:
    """Load an encoder's tokenizer, set to give each word its leading space."""
    return transformers.AutoTokenizer.from_pretrained(
        encoder_folder(model_name), add_prefix_space=True, trust_remote_code=False
    )


def load_encoder(
    model_name: str,
    dtype: torch.dtype = torch.float32,
    attention: str | None = None,
    **settings: Any,
) -> Any:
    """Load a pretrained encoder without its pooler. `settings` change its own config."""
    folder, config = encoder_folder(model_name), load_config(model_name)
    config.update(settings)
    # transformers would map the file into memory, where it lies whole beside any converted copy.
    try:
        state = dict(_weights(folder, dtype))
    except safetensors.SafetensorError as error:
        raise MetaphorError(f"encoder {model_name}: its weights are damaged ({error})") from error
    # Loading may draw random numbers, and when it happens depends on what is cached.
    with torch.random.fork_rng(devices=[]), quietly():
        encoder, report = transformers.MODEL_MAPPING[type(config)].from_pretrained(
            None,
            config=config,
            state_dict=state,
            dtype=dtype,
            attn_implementation=attention,
            use_safetensors=True,
            output_loading_info=True,
        )
    if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
        raise MetaphorError(f"encoder {model_name}: its weights lack {min(missing)}")
    encoder.pooler = None
    return encoder


def _weights(folder: Path, dtype: torch.dtype) -> Iterator[tuple[str, torch.Tensor]]:
    for path in folder.glob(WEIGHTS):
        with safetensors.safe_open(path, "pt", backend="pread") as file:
            names = set(file.keys())
            for name in sorted(names - {each + SCALE for each in names}):
                tensor = file.get_tensor(name)
                if name + SCALE in names:
                    tensor = tensor * file.get_tensor(name + SCALE)
                yield name, tensor.to(dtype) if tensor.is_floating_point() else tensor


@contextmanager
def quietly() -> Iterator[None]:
    """Silence transformers, which reports an unused pretraining head as if it were a fault."""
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
    """Turn a precision into a dtype. `auto` is bfloat16 only where the hardware has it."""
    if precision in _PRECISIONS:
        return _PRECISIONS[precision]
    if precision != "auto":
        raise MetaphorError(f"precision must be auto, float32 or bfloat16, not {precision!r}")
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32

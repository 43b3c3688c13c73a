"""Reads an encoder's weights one at a time, and merges the trained adapters into them."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy
import safetensors

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import read_json
from metaphor_allennlp.detection.engines.encoder_files import SCALE, WEIGHTS
from metaphor_allennlp.detection.engines.fast.backend import FastPathError
from metaphor_allennlp.detection.engines.packed import Arrays

_TUNED = "encoder.transformer."
_ADAPTER_GAIN = 2  # `TunedEncoder` makes LoRA's alpha twice the rank.
TABLE = "embeddings.word_embeddings.weight"

# The settings of an encoder's config that matter, with the values that our graph stands for.
_SUPPORTED: dict[str, tuple[Any, ...]] = {
    "model_type": ("bert", "roberta", "xlm-roberta"),
    "hidden_act": ("gelu", None),
    "position_embedding_type": ("absolute", None),
    "is_decoder": (False, None),
}


class EncoderWeights:
    """An encoder's weights by name, with those that a model has `trained` merged in."""

    def __init__(self, folder: Path, trained: Arrays) -> None:
        self.config: dict[str, Any] = read_json(folder / "config.json")
        for key, supported in _SUPPORTED.items():
            if (value := self.config.get(key)) not in supported:
                raise FastPathError(f"the fast engine cannot run an encoder whose {key} is {value}")
        self._folder = folder
        self.tuned = {k.removeprefix(_TUNED): a for k, a in trained.items() if k.startswith(_TUNED)}

    @cached_property
    def _places(self) -> dict[str, tuple[Path, str]]:
        """The file and key of each weight. Keys may have a prefix, or say gamma and beta."""
        places = {}
        for path in self._folder.glob(WEIGHTS):
            try:
                with safetensors.safe_open(path, "numpy", backend="pread") as file:
                    keys = file.keys()
            except safetensors.SafetensorError as error:
                raise MetaphorError(f"{path}: is damaged, or only part of a file") from error
            for key in keys:
                name = re.sub(r"^(bert|roberta)\.", "", key)
                places[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = path, key
        return places

    def __getitem__(self, name: str) -> numpy.ndarray:
        weight = self.tuned[name] if name in self.tuned else self._published(name)
        weight = weight.astype(numpy.float32, copy=False)
        down, up = (
            self.tuned.get(name.replace(".weight", f".lora_{x}.default.weight")) for x in "AB"
        )
        if name.endswith(".weight") and down is not None and up is not None:
            return weight + _ADAPTER_GAIN * up.astype(numpy.float32) @ down.astype(numpy.float32)
        return weight

    def _published(self, name: str) -> numpy.ndarray:
        if name not in self._places:
            raise MetaphorError(f"encoder {self._folder}: its weights lack {name}")
        path, key = self._places[name]
        with safetensors.safe_open(path, "numpy", backend="pread") as file:
            if name + SCALE in self._places:
                return file.get_tensor(key) * file.get_tensor(key + SCALE)
            if (kind := file.get_slice(key).get_dtype()) not in ("F16", "F32", "F64"):
                raise FastPathError(f"NumPy cannot read the {kind} weights of {path}")
            return file.get_tensor(key)

    def positions(self) -> numpy.ndarray:
        """The position embeddings plus the first token type's. RoBERTa skips the first rows."""
        skipped = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        rows = self["embeddings.position_embeddings.weight"][skipped:]
        return rows + self["embeddings.token_type_embeddings.weight"][0]

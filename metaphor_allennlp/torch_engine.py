"""Runs any stored model with AllenNLP, on torch."""

import os
from pathlib import Path

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
import torch
from allennlp.predictors import Predictor

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.data.dataset_readers.target import TargetReader
from metaphor_allennlp.detection.engines.capabilities import capabilities_of
from metaphor_allennlp.detection.engines.packed import PackedModel
from metaphor_allennlp.detection.engines.protocol import Columns
from metaphor_allennlp.models.contrast_tagger import ContrastTagger
from metaphor_allennlp.shipping.packing import archives

_WORDS_IN_A_BATCH = 2000
_NOT_VALUES = ("words", "offsets", "tags")


class TorchEngine:
    def __init__(self, model: str | Path, encoder: str | None, device: str, precision: str) -> None:
        self._archive = archives.load(model, encoder, _cuda_index(device), precision)
        self._model, self._reader = self._archive.model, self._archive.validation_dataset_reader
        if self._model.default_predictor not in ("metaphor_tagger", "metaphor_classifier"):
            cause = "does not judge words, so it cannot mark up a text"
            raise MetaphorError(f"{model}: {cause}; use `allennlp predict`")
        self._predictor = Predictor.from_archive(self._archive)
        per_target = isinstance(self._reader, TargetReader)
        self._instance = (
            self._reader.without_target if per_target else self._reader.text_to_instance
        )
        self.capabilities = capabilities_of(self._archive.config.as_dict(quiet=True))
        self._process = os.getpid()

    def packed(self) -> PackedModel:
        """The model's config and weights. Call it before tagging, which merges the adapters."""
        return archives.pack(self._archive)

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[Columns]:
        if os.getpid() != self._process:  # A fork has none of OpenMP's threads, and would wait.
            torch.set_num_threads(1)
        if isinstance(self._model, ContrastTagger):
            self._model.encoder.merge_adapters()
        order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
        found: dict[int, Columns] = {}
        while order:
            count = max(1, _WORDS_IN_A_BATCH // (len(sentences[order[0]]) + 2))
            batch, order = order[:count], order[count:]
            instances = [self._instance(sentences[index]) for index in batch]
            for index, output in zip(batch, self._predictor.outputs(instances), strict=True):
                found[index] = _columns(output, len(sentences[index]), explain)
        return [found[index] for index in range(len(sentences))]


def _columns(output: dict, length: int, explain: bool) -> Columns:
    """The scores, and whatever else the prediction lists for each word."""
    listed = {k: v for k, v in output.items() if isinstance(v, list) and len(v) == length}
    left_out = _NOT_VALUES if explain else (*_NOT_VALUES, "basic", "contextual")
    values = {key: each for key, each in listed.items() if key not in left_out}
    return {"scores": output["scores"], **values}


def _cuda_index(device: str) -> int:
    """Turn a device's name into AllenNLP's number for it, which is -1 for the processor."""
    if device.lower() == "cpu":
        return -1
    index, count = int(device.partition(":")[2] or 0), torch.cuda.device_count()
    if index >= count:
        raise MetaphorError(f"{device}: torch finds {count} GPUs on this machine; use cpu")
    return index

"""A stored model that scores the words of many sentences at a time."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
import torch
from allennlp.data import Batch, Instance
from allennlp.models import load_archive
from allennlp.nn.util import move_to_device
from allennlp.predictors import Predictor

from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.experiments.archives import opened_model
from metaphor_allennlp.models.base import by_word
from metaphor_allennlp.models.contrast_tagger import ContrastTagger
from metaphor_allennlp.storage import read_json

_WORDS_IN_A_BATCH = 2000


class Tagger:
    """Another process gets the model's name, not its weights, and loads it once."""

    def __init__(self, model: str | Path, encoder: str | Path | None, device: str) -> None:
        # The last item is there because a later model may be saved under the same name.
        self._source = (model, encoder, device, uuid4())
        self._predictor = _load(model, encoder, _cuda_index(device))
        self.threshold: float = getattr(self._predictor._model, "_threshold", 0.5)
        if isinstance(self._predictor._model, ContrastTagger):
            self._predictor._model.encoder.merge_adapters()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (_tag_on_this_worker, self._source)

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[dict[str, Any]]:
        """Each sentence's `scores`, and with `explain` any `basic` and `contextual` values."""
        filled = (index for index, words in enumerate(sentences) if words)
        order = sorted(filled, key=lambda index: -len(sentences[index]))
        reader = self._predictor._dataset_reader
        found: dict[int, dict[str, Any]] = {}
        while order:
            count = max(1, _WORDS_IN_A_BATCH // (len(sentences[order[0]]) + 2))
            batch, order = order[:count], order[count:]
            instances = [reader.text_to_instance(sentences[index]) for index in batch]
            found.update(zip(batch, self._predict(instances, explain), strict=True))
        return [found.get(index, {"scores": []}) for index in range(len(sentences))]

    @torch.no_grad()
    def _predict(self, instances: list[Instance], explain: bool) -> list[dict[str, Any]]:
        """The one-pass tagger is called directly: a Predictor's conversions would slow it down."""
        model = self._predictor._model
        if not isinstance(model, ContrastTagger):
            return self._predictor.predict_batch_instance(instances)
        for instance in instances:
            self._predictor._dataset_reader.apply_token_indexers(instance)
        batch = Batch(instances)
        batch.index_instances(model.vocab)
        output = model(**move_to_device(batch.as_tensor_dict(), self._predictor.cuda_device))
        readable = model.make_output_human_readable(output) if explain else by_word(output)
        rows = zip(*readable.values(), strict=True)
        return [dict(zip(readable, row, strict=True)) for row in rows]


@lru_cache(maxsize=1)
def _on_this_worker(
    model: str | Path, encoder: str | Path | None, device: str, _: object
) -> Tagger:
    return Tagger(model, encoder, device)


def _tag_on_this_worker(
    source: tuple[Any, ...], sentences: list[list[str]], explain: bool
) -> list[Any]:
    return _on_this_worker(*source)(sentences, explain)


def _cuda_index(device: str) -> int:
    """AllenNLP numbers the GPUs from 0, and calls the processor -1."""
    if not (found := re.fullmatch(r"cpu|cuda(?::([0-9]+))?", device.lower())):
        raise MetaphorError(f"the device must be cpu, cuda or the like of cuda:1, not {device!r}")
    if found[0] == "cpu":
        return -1
    index, count = int(found[1] or 0), torch.cuda.device_count()
    if index >= count:
        raise MetaphorError(f"{device}: torch finds {count} GPUs on this machine; use cpu")
    return index


def _load(model: str | Path, encoder: str | Path | None, cuda_index: int) -> Predictor:
    with opened_model(model) as folder:
        overrides = {}
        if encoder is not None:
            named = dict(_encoder_settings(read_json(folder / "config.json")))
            if len(set(named.values())) != 1:
                raise MetaphorError(f"{model}: has no single encoder that a folder could replace")
            overrides = dict.fromkeys(named, str(encoder))
        archive = load_archive(folder, cuda_index, overrides=overrides)
    if archive.model.default_predictor != "metaphor_tagger":
        raise MetaphorError(
            f"{model}: does not tag every word, so it cannot mark up a text; use `allennlp predict`"
        )
    return Predictor.from_archive(archive)


def _encoder_settings(config: Any, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The dotted key and the value of each `model_name`."""
    for key, value in config.items() if isinstance(config, dict) else ():
        if key == "model_name":
            yield prefix + key, value
        yield from _encoder_settings(value, f"{prefix}{key}.")

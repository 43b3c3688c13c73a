"""A stored model that scores the words of many sentences at a time."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.experiments.archives import opened_model
from metaphor_allennlp.storage import read_json

_WORDS_IN_A_BATCH = 400


class Tagger:
    """Another process gets the model's name, not its weights, and loads it once."""

    def __init__(self, model: str | Path, encoder: str | Path | None) -> None:
        self._source = (model, encoder, uuid4())  # A later model may be saved under the same name.
        self._predictor = _load(model, encoder)
        self.threshold: float = getattr(self._predictor._model, "_threshold", 0.5)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (_tag_on_this_worker, self._source)

    def __call__(self, sentences: list[list[str]]) -> list[dict[str, Any]]:
        order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
        reader = self._predictor._dataset_reader
        found: dict[int, dict[str, Any]] = {}
        while order:
            count = max(1, _WORDS_IN_A_BATCH // (len(sentences[order[0]]) + 2))
            batch, order = order[:count], order[count:]
            instances = [reader.text_to_instance(sentences[index]) for index in batch]
            found.update(zip(batch, self._predictor.predict_batch_instance(instances), strict=True))
        return [found[index] for index in range(len(sentences))]


@lru_cache(maxsize=1)
def _on_this_worker(model: str | Path, encoder: str | Path | None, _: object) -> Tagger:
    return Tagger(model, encoder)


def _tag_on_this_worker(source: tuple[Any, ...], sentences: list[list[str]]) -> list[Any]:
    return _on_this_worker(*source)(sentences)


def _load(model: str | Path, encoder: str | Path | None) -> Predictor:
    with opened_model(model) as folder:
        overrides = {}
        if encoder is not None:
            named = dict(_encoder_settings(read_json(folder / "config.json")))
            if len(set(named.values())) != 1:
                raise MetaphorError(f"{model}: has no single encoder that a folder could replace")
            overrides = dict.fromkeys(named, str(encoder))
        archive = load_archive(folder, overrides=overrides)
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

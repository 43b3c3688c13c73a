"""Any stored model that tags, run by AllenNLP on torch."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
from allennlp.models import load_archive
from allennlp.predictors import Predictor

from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.experiments.archives import opened_model
from metaphor_allennlp.experiments.configs import blaming
from metaphor_allennlp.models.contrast_tagger import ContrastTagger
from metaphor_allennlp.storage import read_json

_WORDS_IN_A_BATCH = 2000


class PlainTagger:
    def __init__(self, predictor: Predictor) -> None:
        self._model, self._reader = predictor._model, predictor._dataset_reader
        self.threshold: float = getattr(self._model, "_threshold", 0.5)
        if isinstance(self._model, ContrastTagger):
            self._model.encoder.merge_adapters()

    def __call__(self, sentences: list[list[str]], explain: bool) -> list[dict[str, Any]]:
        order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
        found: dict[int, dict[str, Any]] = {}
        while order:
            count = max(1, _WORDS_IN_A_BATCH // (len(sentences[order[0]]) + 2))
            batch, order = order[:count], order[count:]
            instances = [self._reader.text_to_instance(sentences[index]) for index in batch]
            for instance in instances:
                self._reader.apply_token_indexers(instance)
            found.update(zip(batch, self._model.forward_on_instances(instances), strict=True))
        return [found[index] for index in range(len(sentences))]


def load_predictor(
    model: str | Path, encoder: str | Path | None, cuda_index: int, precision: str
) -> Predictor:
    """With the precision `auto`, each part keeps the one in its config."""
    with opened_model(model) as folder, blaming(model):
        config = read_json(folder / "config.json")
        overrides: dict[str, str] = {}
        if encoder is not None:
            named = dict(_settings(config, "model_name"))
            if len(set(named.values())) != 1:
                raise MetaphorError(f"{model}: has no single encoder that a folder could replace")
            overrides |= dict.fromkeys(named, str(encoder))
        if precision != "auto":
            overrides |= {key: precision for key, _ in _settings(config, "precision")}
        archive = load_archive(folder, cuda_index, overrides=overrides)
    if archive.model.default_predictor != "metaphor_tagger":
        raise MetaphorError(
            f"{model}: does not tag every word, so it cannot mark up a text; use `allennlp predict`"
        )
    return Predictor.from_archive(archive)


def _settings(config: Any, name: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The dotted key and the value of each setting of that name."""
    for key, value in config.items() if isinstance(config, dict) else ():
        if key == name:
            yield prefix + key, value
        yield from _settings(value, name, f"{prefix}{key}.")

"""The predictors for taggers and for target classifiers."""

import re
from typing import Any

from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from metaphor_allennlp.corpora import cells, rows
from metaphor_allennlp.data.readers import Offsets, offsets_when_joined
from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.predictors.tokenising import word_offsets
from metaphor_allennlp.storage import FORMAT_VERSIONS


def empty_prediction() -> JsonDict:
    return _stamped({"words": [], "offsets": [], "tags": [], "scores": []})


def _stamped(prediction: JsonDict) -> JsonDict:
    return {**prediction, "format_version": FORMAT_VERSIONS["predictions"]}


class _MetaphorPredictor(Predictor):
    """Takes `{"sentence": text}`, or `{"words": [...]}` for a sentence that is already split."""

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        dataset_reader.needs_labels = False

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        filled = [instance for instance in instances if len(instance["tokens"])]
        results = iter(super().predict_batch_instance(filled) if filled else [])
        return [
            _stamped(next(results)) if len(instance["tokens"]) else empty_prediction()
            for instance in instances
        ]

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        try:
            sentence = rows.cell(json_dict, "sentence")
            if sentence is None and json_dict.get("sentence") != "":
                raise ValueError('expected the key "sentence", with the text')
            cells.check_size(sentence)
            if isinstance(sentence, str):
                offsets = self._split(sentence)
                words = tuple(sentence[start:end] for start, end in offsets)
            else:
                words = cells.parse_words([] if sentence is None else sentence)
                offsets = offsets_when_joined(words)
            options = self._options(json_dict, words)
        except ValueError as error:
            raise MetaphorError(str(error)) from error
        return self._dataset_reader.text_to_instance(words, offsets=offsets, **options)

    def _split(self, sentence: str) -> Offsets:
        return word_offsets(sentence)

    def _options(self, json_dict: JsonDict, words: tuple[str, ...]) -> dict[str, Any]:
        return {}


@Predictor.register("metaphor_tagger")
class TaggerPredictor(_MetaphorPredictor):
    """Scores every word. spaCy splits the sentence."""

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})


@Predictor.register("metaphor_classifier")
class ClassifierPredictor(_MetaphorPredictor):
    """Scores the word given as `target`, or by `target_index`, which counts from 0 and splits the
    sentence at spaces, as the corpora do. `pos` is optional."""

    def predict(self, sentence: str, target_index: int, pos: str | None = None) -> JsonDict:
        return self.predict_json({"sentence": sentence, "target_index": target_index, "pos": pos})

    def _split(self, sentence: str) -> Offsets:
        offsets = [word.span() for word in re.finditer(r"\S+", sentence)]
        cells.check_length(len(offsets))
        return offsets

    def _options(self, json_dict: JsonDict, words: tuple[str, ...]) -> dict[str, Any]:
        pos = rows.cell(json_dict, "pos")
        return {"target_index": rows.target_index(json_dict, words), "pos": pos and str(pos)}

"""The predictors for taggers and for target classifiers."""

from typing import Any

from allennlp.common import JsonDict
from allennlp.common.util import lazy_groups_of, sanitize
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from metaphor_allennlp.core.corpora import rows
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.formats.json_lines import MARKS, value_lists
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.marks.assembling import document_of
from metaphor_allennlp.core.marks.columns import SPAN_LAYERS
from metaphor_allennlp.core.marks.token_table import Origin
from metaphor_allennlp.core.storage import FORMAT_VERSIONS
from metaphor_allennlp.core.text import segmenting
from metaphor_allennlp.core.text.languages import Language, language_named
from metaphor_allennlp.data.dataset_readers.metaphor import MetaphorReader
from metaphor_allennlp.detection.engines.capabilities import Capabilities
from metaphor_allennlp.detection.engines.head_decoding import CHANCE
from metaphor_allennlp.detection.marker import Marker
from metaphor_allennlp.detection.values import value_names

_TARGETS_IN_A_BATCH = 32


def empty_prediction() -> JsonDict:
    return _stamped({name: [] for name in MARKS})


def _stamped(prediction: JsonDict) -> JsonDict:
    return {**prediction, "format_version": FORMAT_VERSIONS["predictions"]}


def _as_json(value: Any) -> Any:
    """Convert a model's output to JSON types. AllenNLP's `sanitize` would turn None into text."""
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    return None if value is None else sanitize(value)


def language_of(reader: DatasetReader) -> Language:
    return reader.language if isinstance(reader, MetaphorReader) else language_named()


class MetaphorPredictor(Predictor):
    """Marks the words of `{"sentence": text}`, or of `{"words": [...]}` if it is already split.

    The model reads each word in the plain form that `detect` would give it. `predict_json` and
    `predict_batch_json` say of each word what `detect` says. For an instance, the prediction has
    the model's own values, for every word alike.
    """

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        super().__init__(model, dataset_reader, frozen)
        dataset_reader.needs_labels = False
        code = language_of(dataset_reader).code  # AllenNLP does not show a predictor the config.
        self.configure(Capabilities(code, [code], {"default": 0.5}, {}), language_named(code), None)

    def configure(self, capabilities: Capabilities, language: Language, scheme: str | None) -> None:
        self.marker, self._language = Marker(capabilities, scheme), language
        self._value_names = [*value_names(capabilities), *SPAN_LAYERS]

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.described(super().predict_json(inputs))

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return list(map(self.described, super().predict_batch_json(inputs)))

    def described(self, prediction: JsonDict) -> JsonDict:
        """Give an instance's prediction the marks of the chosen scheme, and each word's values."""
        found, marker = dict(prediction), self.marker
        if found["words"] and marker.score_column != "scores":
            found["scores"] = found[marker.score_column]
            found["tags"] = [int(score >= marker.threshold) for score in found["scores"]]
        segment = segmenting.join_words(found["words"], self._language)
        columns = {
            name: found.pop(name)
            for name, column in prediction.items()
            if isinstance(column, list) and len(column) == len(segment.forms)
            if name not in MARKS and not name.endswith("_scores")
        }
        own = (name for name in columns if not name.endswith(CHANCE))
        names = list(dict.fromkeys([*self._value_names, *own]))
        columns[marker.score_column] = found["scores"]
        sentence = marker(segment, self._language, columns, tags=found["tags"])
        document = document_of(Origin(name="", metadata={}), [sentence])
        return found | value_lists(document, 0, names)

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        filled = [instance for instance in instances if len(instance["tokens"])]
        results = map(_as_json, self.outputs(filled))
        return [
            _stamped(next(results)) if len(instance["tokens"]) else empty_prediction()
            for instance in instances
        ]

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        try:
            sentence = rows.cell(json_dict, "sentence")
            if sentence is None and json_dict.get("sentence") != "":
                raise ValueError('expected the key "sentence", with the text')
            words = cells.parse_words([] if sentence is None else sentence)
            if isinstance(sentence, str):
                segment = self._split(sentence, json_dict)
                cells.check_length(len(segment.forms))
            else:
                segment = segmenting.join_words(words, self._language)
            instance = self._instance(segment, json_dict)
        except ValueError as error:
            raise MetaphorError(str(error)) from error
        if "metadata" in instance.fields:
            instance["metadata"].metadata["as_typed"] = segment.words
        return instance

    def outputs(self, instances: list[Instance]) -> list[JsonDict]:
        """Run the model on instances that are not empty."""
        for instance in instances:
            self._dataset_reader.apply_token_indexers(instance)
        return self._model.forward_on_instances(instances) if instances else []

    def _split(self, sentence: str, json_dict: JsonDict) -> segmenting.Segment:
        return segmenting.split_sentence(sentence, self._language)

    def _instance(self, segment: segmenting.Segment, json_dict: JsonDict) -> Instance:
        return self._dataset_reader.text_to_instance(segment.forms, offsets=segment.offsets)


@Predictor.register("metaphor_tagger")
class TaggerPredictor(MetaphorPredictor):
    """Gives every word of a sentence its score, its tag and its further values."""

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})


@Predictor.register("metaphor_classifier")
class ClassifierPredictor(MetaphorPredictor):
    """Scores the word that is given as `target` or `target_index`, or else each word in turn.

    The index counts from 0, and splits the sentence at spaces, as the corpora do. `pos` is
    optional.
    """

    def predict(self, sentence: str, target_index: int, pos: str | None = None) -> JsonDict:
        return self.predict_json({"sentence": sentence, "target_index": target_index, "pos": pos})

    def _split(self, sentence: str, json_dict: JsonDict) -> segmenting.Segment:
        if not _names_a_target(json_dict):
            return super()._split(sentence, json_dict)
        return segmenting.split_at_spaces(sentence, self._language)

    def _instance(self, segment: segmenting.Segment, json_dict: JsonDict) -> Instance:
        words, reader = tuple(segment.words), self._dataset_reader
        if not _names_a_target(json_dict):
            return reader.without_target(segment.forms, segment.offsets)
        index, pos = rows.target_index(json_dict, words), rows.cell(json_dict, "pos")
        return reader.text_to_instance(
            segment.forms, index, None, pos and str(pos), segment.offsets
        )

    def outputs(self, instances: list[Instance]) -> list[JsonDict]:
        named = [each for each in instances if "target_index" in each]
        found = iter(super().outputs(named))
        return [
            next(found) if "target_index" in each else self._each_word(each) for each in instances
        ]

    def _each_word(self, instance: Instance) -> JsonDict:
        """Judge every word of a sentence in turn, and give a tagger's prediction."""
        about = instance["metadata"].metadata
        words, judged = about["words"], []
        targets = (self._dataset_reader.text_to_instance(words, n) for n in range(len(words)))
        for batch in lazy_groups_of(targets, _TARGETS_IN_A_BATCH):
            judged += super().outputs(batch)
        listed = {"tags": "label", "scores": "score", "basic": "basic", "contextual": "contextual"}
        found = {
            key: [each[own] for each in judged] for key, own in listed.items() if own in judged[0]
        }
        return {"words": about.get("as_typed", words), "offsets": about["offsets"], **found}


def _names_a_target(json_dict: JsonDict) -> bool:
    return any(rows.cell(json_dict, role) is not None for role in ("index", "word", "lemma"))

"""The predictor for the regressors."""

from allennlp.common import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.storage import FORMAT_VERSIONS


@Predictor.register("sensorimotor")
class SensorimotorPredictor(Predictor):
    """Predicts the `norms` of `{"word": "hazy"}`, by dimension name."""

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        stamp = {"format_version": FORMAT_VERSIONS["predictions"]}
        results = zip(instances, super().predict_batch_instance(instances), strict=True)
        return [{"word": each["tokens"][0].text, **result, **stamp} for each, result in results]

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        if not isinstance(json_dict.get("word"), str):
            raise MetaphorError('expected the key "word", with the text')
        return self._dataset_reader.text_to_instance(json_dict["word"].strip().lower())

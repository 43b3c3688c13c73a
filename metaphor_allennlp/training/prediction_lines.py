"""Makes `evaluate --predictions-output-file` write predictions that `score` reads."""

import json
from collections.abc import Callable
from typing import Any

from allennlp.data import DataLoader
from allennlp.evaluation.serializers.serializers import Serializer, SimpleSerializer

from metaphor_allennlp.core.storage import FORMAT_VERSIONS

NAME = "metaphor_predictions"


@Serializer.register(NAME)
class PredictionLines(SimpleSerializer):
    """Writes a JSON line for each instance. Other models keep AllenNLP's line for each batch."""

    def __call__(
        self,
        batch: dict[str, Any],
        output_dict: dict[str, Any],
        data_loader: DataLoader,
        output_postprocess_function: Callable[..., Any] | None = None,
    ) -> str:
        readable = output_postprocess_function and output_postprocess_function(dict(output_dict))
        if not readable or not {"words", "offsets", "tags", "scores"} <= readable.keys():
            return super().__call__(batch, output_dict, data_loader, output_postprocess_function)
        kept = ("words", "offsets", "tags", "scores", "target_index", "label", "score")
        columns = {name: readable[name] for name in kept if name in readable}
        stamp = {"format_version": FORMAT_VERSIONS["predictions"]}
        rows = zip(*columns.values(), strict=True)
        return "\n".join(json.dumps(dict(zip(columns, row, strict=True)) | stamp) for row in rows)

"""Turns a packed model and its encoder into the parts that `FastEngine` runs."""

import dataclasses
import json
from collections.abc import Sequence

import numpy

from metaphor_allennlp.compat.memory import release_memory
from metaphor_allennlp.detection.engines.encoder_files import encoder_folder, encoder_revision
from metaphor_allennlp.detection.engines.fast import backend, calibration, graphs, rounding
from metaphor_allennlp.detection.engines.fast.architecture import architecture_of
from metaphor_allennlp.detection.engines.fast.embedding import Embedding, read_tokenizer
from metaphor_allennlp.detection.engines.fast.encoder_weights import TABLE, EncoderWeights
from metaphor_allennlp.detection.engines.fast.graph_writer import GraphWriter, Layer
from metaphor_allennlp.detection.engines.packed import Arrays, PackedModel
from metaphor_allennlp.detection.engines.pieces import window_size


class Builder:
    """Builds two encoders: the tuned one reads `sentences`, and the published one `words`.

    `encoder` replaces the one that the model's config names. A model that only torch can run
    raises `FastPathError`.
    """

    def __init__(self, model: PackedModel, encoder: str | None = None) -> None:
        architecture = architecture_of(model.config)
        self._architecture = dataclasses.replace(
            architecture, encoder=encoder or architecture.encoder
        )
        self._model, folder = model, encoder_folder(self._architecture.encoder)
        self._weights = {
            "sentences": EncoderWeights(folder, model.weights),
            "words": EncoderWeights(folder, {}),
        }
        self._tokenizer = read_tokenizer(folder)
        self._config = self._weights["words"].config
        depth = self._config["num_hidden_layers"]
        self._depths = {
            "sentences": architecture.depth or depth,
            "words": architecture.basic_layer % (depth + 1),
        }

    def ranges(self) -> Arrays:
        """The ranges of the activations: the model's own, or else newly measured ones."""
        found = dict(self._model.ranges)
        for part, weights in () if found else self._weights.items():
            embedding = Embedding(self._tokenizer, weights[TABLE], weights.positions())
            found |= calibration.measure(part, weights, self._depths[part], embedding)
            release_memory()
        return found

    def parts(self, int8: bool) -> Arrays:
        """The graphs, tables and settings, with the encoders in int8 or in float32."""
        architecture, width = self._architecture, self._config["hidden_size"]
        ranges = self.ranges() if int8 else None
        table_type = "float16" if int8 else "float32"
        about = dataclasses.asdict(architecture) | {
            "revision": encoder_revision(architecture.encoder),
            "window": window_size(self._config["max_position_embeddings"]),
            "precision": "int8" if int8 else "float32",
            "hidden_size": self._model.weights["head.output.weight"].shape[1],
        }
        parts = {"about": _bytes(json.dumps(about)), "tokenizer": _bytes(self._tokenizer.to_str())}
        made = {
            "prepare": graphs.prepare(architecture, self._model.weights, width),
            "decide": graphs.decide(architecture, self._model.weights, width),
        }
        for part, weights in self._weights.items():
            parts[f"{part}-positions"] = weights.positions()
            if part == "sentences" and TABLE not in weights.tuned:
                continue
            parts[f"{part}-table"] = weights[TABLE].astype(table_type)
        made |= {part: self._encoder(part, ranges, table_type) for part in self._weights}
        release_memory()
        for name, graph in made.items():
            parts |= {f"{name}-nodes": graph.nodes, f"{name}-weights": graph.weights}
        return parts

    def _encoder(self, part: str, ranges: Arrays | None, table_type: str) -> backend.Graph:
        """The graph of one encoder. Without `ranges` it is in float32."""

        def linear(
            graph: GraphWriter, name: str, inputs: str, layers: Sequence[Layer]
        ) -> list[str]:
            if ranges is None:
                return graphs.float32_linear(graph, name, inputs, layers)
            return rounding.int8_linear(graph, inputs, layers, ranges[f"{part}.{name}"])

        probe = None
        if part == "sentences" and (description := self._architecture.description):
            in_context = graphs.layer(self._model.weights, "description.in_context")
            probe = description["layer"], in_context
        graph = GraphWriter()
        outputs = graphs.encoder(
            graph, self._weights[part], self._depths[part], linear, table_type, probe
        )
        return graph.finished([graph.node("Concat", *outputs, axis=2)] if probe else outputs)


def _bytes(text: str) -> numpy.ndarray:
    return numpy.frombuffer(text.encode(), numpy.uint8)

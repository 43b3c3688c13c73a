"""Turns a packed model and its encoder into the parts that `Int8Engine` runs."""

import dataclasses
import json
from collections.abc import Iterator
from typing import Any

import numpy

from metaphor_allennlp.engines.encoder_files import encoder_folder, encoder_revision
from metaphor_allennlp.engines.fast import backend, calibration, graphs, rounding
from metaphor_allennlp.engines.fast.architecture import Architecture, architecture_of
from metaphor_allennlp.engines.fast.embedding import Embedding, read_tokenizer
from metaphor_allennlp.engines.fast.encoder_weights import TABLE, EncoderWeights, is_supported
from metaphor_allennlp.engines.packed import Arrays, PackedModel
from metaphor_allennlp.engines.pieces import window_size

Part = tuple[str, numpy.ndarray]


def builder_for(model: PackedModel, encoder: str | None = None) -> "Builder | None":
    """None for a model that only torch can run. `encoder` replaces the one in its config."""
    if (architecture := architecture_of(model.config)) is None:
        return None
    architecture = dataclasses.replace(architecture, encoder=encoder or architecture.encoder)
    return (
        Builder(model, architecture) if is_supported(encoder_folder(architecture.encoder)) else None
    )


class Builder:
    """There are two encoders: the tuned one reads `sentences`, and the published one `words`."""

    def __init__(self, model: PackedModel, architecture: Architecture) -> None:
        self._model, self._architecture = model, architecture
        folder = encoder_folder(architecture.encoder)
        self._tokenizer = read_tokenizer(folder)
        self._weights = {
            "sentences": EncoderWeights(folder, model.weights),
            "words": EncoderWeights(folder, {}),
        }
        self._config = self._weights["words"].config
        depth = self._config["num_hidden_layers"]
        self._depths = {"sentences": depth, "words": architecture.basic_layer % (depth + 1)}

    def ranges(self) -> Arrays:
        """Those that the model holds, or else newly measured ones."""
        found = dict(self._model.ranges)
        for part, weights in () if found else self._weights.items():
            embedding = Embedding(self._tokenizer, weights[TABLE], weights.positions())
            found |= calibration.measure(part, weights, self._depths[part], embedding)
            backend.release_memory()
        return found

    def parts(self) -> Iterator[Part]:
        """One at a time, so that each can be stored before the next takes memory."""
        architecture, trained, width = (
            self._architecture,
            self._model.weights,
            self._config["hidden_size"],
        )
        about = dataclasses.asdict(architecture) | {
            "revision": encoder_revision(architecture.encoder),
            "window": window_size(self._config["max_position_embeddings"]),
        }
        for name, text in (("about", json.dumps(about)), ("tokenizer", self._tokenizer.to_str())):
            yield name, numpy.frombuffer(text.encode(), numpy.uint8)
        ranges = self.ranges()
        for part, weights in self._weights.items():
            yield part, self._encoder(part, ranges)
            yield f"{part}-positions", weights.positions()
            if part == "words" or TABLE in weights.tuned:
                yield f"{part}-table", weights[TABLE].astype("float16")
        yield "prepare", backend.compiled(*graphs.prepare(architecture, trained, width))
        yield "decide", backend.compiled(*graphs.decide(architecture, trained, width))
        if architecture.heads:
            yield "heads", backend.compiled(*graphs.heads(architecture, trained, width), exact=True)
        yield "output", graphs.output_layer(trained)

    def _encoder(self, part: str, ranges: Arrays) -> numpy.ndarray:
        def rounded(name: str, inputs: Any, weight: numpy.ndarray, bias: numpy.ndarray) -> Any:
            largest = rounding.largest_weight()
            return rounding.int8_linear(inputs, weight, bias, ranges[f"{part}.{name}"], largest)

        probe = None
        if part == "sentences" and (description := self._architecture.description):
            probe = (
                description["layer"],
                *graphs.layer(self._model.weights, "description.in_context"),
            )
        ends = graphs.encoder(self._weights[part], self._depths[part], rounded, probe)
        backend.release_memory()
        return backend.compiled(*ends)

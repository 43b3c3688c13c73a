"""The graphs of a sequence tagger: BERT's encoder, and the two halves of its heads."""

from collections.abc import Callable, Sequence

import numpy

from metaphor_allennlp.detection.engines.fast.architecture import CONTRASTS, Architecture
from metaphor_allennlp.detection.engines.fast.backend import Graph
from metaphor_allennlp.detection.engines.fast.encoder_weights import EncoderWeights
from metaphor_allennlp.detection.engines.fast.graph_writer import MICROSOFT, GraphWriter, Layer
from metaphor_allennlp.detection.engines.packed import Arrays

# Adds linear layers that read one input. Takes the graph, their name, the input and the layers.
Linear = Callable[[GraphWriter, str, str, Sequence[Layer]], list[str]]
Probe = tuple[int, Layer]  # The number of an encoder layer, and a linear layer that reads it.


def float32_linear(graph: GraphWriter, _: str, inputs: str, layers: Sequence[Layer]) -> list[str]:
    return [graph.linear(inputs, *each) for each in layers]


def encoder(
    graph: GraphWriter,
    weights: EncoderWeights,
    depth: int,
    linear: Linear,
    table_type: str,
    probe: Probe | None = None,
) -> list[str]:
    """Adds the encoder's first `depth` layers, and returns their vectors and any probe's values.

    Its inputs are (rows, pieces, width) embeddings of `table_type`, (pieces, width) position
    embeddings, and a (rows, 1, pieces, pieces) mask, which is added to the attention's scores.
    """
    width, heads = weights.config["hidden_size"], weights.config["num_attention_heads"]
    epsilon = weights.config.get("layer_norm_eps", 1e-12)
    pieces, positions = graph.input(None, None, width, dtype=table_type), graph.input(None, width)
    embeddings, mask = graph.node("Add", pieces, positions), graph.input(None, 1, None, None)

    def normed(vectors: str, name: str) -> str:
        return graph.node("LayerNormalization", vectors, *layer(weights, name), epsilon=epsilon)

    def dense(vectors: str, *names: str) -> list[str]:
        return linear(graph, names[0], vectors, [layer(weights, name) for name in names])

    def with_residual(vectors: str, residual: str, name: str) -> str:
        (change,) = dense(vectors, f"{name}.dense")
        return normed(graph.node("Add", change, residual), f"{name}.LayerNorm")

    states = [normed(embeddings, "embeddings.LayerNorm")]
    for name in (f"encoder.layer.{number}" for number in range(depth)):
        parts = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        mixed = graph.node(
            "Attention", *dense(states[-1], *parts), mask, q_num_heads=heads, kv_num_heads=heads
        )
        attended = with_residual(mixed, states[-1], f"{name}.attention.output")
        wide = _activated(graph, *dense(attended, f"{name}.intermediate.dense"), kind="gelu")
        states.append(with_residual(wide, attended, f"{name}.output"))
    return [states[-1], *([graph.linear(states[probe[0]], *probe[1])] if probe else [])]


def prepare(architecture: Architecture, weights: Arrays, width: int) -> Graph:
    """From a basic meaning to its share of the hidden layer, its share of each further head that
    reads it, and any sensorimotor values.

    This half depends on the word alone, so it is run once for each distinct word.
    """
    graph = GraphWriter()
    basic = graph.input(None, width)
    share, values = _hidden_share(graph, architecture, weights, width, {"basic": basic})
    if architecture.description:
        hidden = graph.node("Relu", graph.linear(basic, *layer(weights, "description.basic.0")))
        values = [graph.linear(hidden, *layer(weights, "description.basic.2"))]
    shares = [
        graph.node("MatMul", basic, weight[:, width:].T)
        for weight, _ in _head_layers(architecture, weights)
        if weight.shape[1] > width
    ]
    return graph.finished([share, *shares, *values])


def decide(architecture: Architecture, weights: Arrays, width: int) -> Graph:
    """From the sentence, the word in it and the basic meaning's share, to the word's logit, its
    share of each further head, and any sensorimotor values."""
    graph = GraphWriter()
    inputs = {"sentence": graph.input(None, width), "contextual": graph.input(None, width)}
    share, values = _hidden_share(graph, architecture, weights, width, inputs)
    weight, bias = (each.astype(numpy.float32) for each in layer(weights, "head.output"))
    if len(bias) == 2:  # A two-way softmax is the sigmoid of the difference.
        weight, bias = weight[1:] - weight[:1], bias[1:] - bias[:1]
    hidden = graph.node("Add", share, graph.input(None, weight.shape[1]))
    logits = graph.linear(_activated(graph, hidden, kind=architecture.activation), weight, bias)
    further = [
        graph.linear(inputs["contextual"], weight[:, :width], bias)
        for weight, bias in _head_layers(architecture, weights)
    ]
    return graph.finished([logits, *further, *values])


def layer(weights: Arrays | EncoderWeights, name: str) -> Layer:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _head_layers(architecture: Architecture, weights: Arrays) -> list[Layer]:
    return [layer(weights, f"word_values.{name}.linear") for name in architecture.heads]


def _activated(graph: GraphWriter, vectors: str, *, kind: str) -> str:
    if kind == "linear":
        return vectors
    return graph.node(kind.title(), vectors, domain=MICROSOFT if kind == "gelu" else "")


def _hidden_share(
    graph: GraphWriter,
    architecture: Architecture,
    weights: Arrays,
    width: int,
    inputs: dict[str, str],
) -> tuple[str, list[str]]:
    """The part of each contrast's sum that comes from these inputs, and their sensorimotor values.

    The bias goes with `basic`.
    """
    shares, values = [], []
    for number, kind in enumerate(architecture.contrasts):
        name = f"head.contrasts.{number}"
        weight, bias = layer(weights, f"{name}.linear")
        products, start = [], 0
        for feature in CONTRASTS[kind]:
            source, _, projected = feature.partition("_")
            size = len(weights[f"{name}.projection.weights.0"]) if projected else width
            if vectors := inputs.get(source):
                if projected:
                    vectors = _projected(graph, vectors, weights, f"{name}.projection")
                    values.append(vectors)
                products.append(graph.node("MatMul", vectors, weight[:, start : start + size].T))
            start += size
        if not products:  # The contrast has only its bias here.
            products = [graph.node("MatMul", inputs["basic"], numpy.zeros((width, len(bias))))]
        shares.append(graph.node("Sum", *products, *([bias] if "basic" in inputs else [])))
    return graph.node("Concat", *shares, axis=1), values[:1]


def _projected(graph: GraphWriter, vectors: str, weights: Arrays, name: str) -> str:
    """Adds one small ReLU network for each sensorimotor dimension."""
    centred = graph.node("Sub", vectors, weights[f"{name}.mean"])
    standard = graph.node("Div", centred, weights[f"{name}.scale"])
    depth = sum(key.startswith(f"{name}.weights.") for key in weights)
    outputs = []
    for dimension in range(len(weights[f"{name}.weights.0"])):
        hidden = standard
        for number in range(depth):
            weight, bias = (
                weights[f"{name}.{kind}.{number}"][dimension] for kind in ("weights", "biases")
            )
            hidden = graph.linear(graph.node("Relu", hidden) if number else hidden, weight.T, bias)
        outputs.append(hidden)
    return graph.node("Concat", *outputs, axis=1)

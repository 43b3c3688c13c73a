"""The graphs of a one-pass tagger: BERT's encoder, and the two halves of the contrast head."""

from collections.abc import Callable
from typing import Any

import numpy

from metaphor_allennlp.engines.fast import backend
from metaphor_allennlp.engines.fast.architecture import CONTRASTS, Architecture
from metaphor_allennlp.engines.fast.encoder_weights import EncoderWeights
from metaphor_allennlp.engines.fast.rounding import constant, linear, vectors_input
from metaphor_allennlp.engines.packed import Arrays

# Takes a name for the layer, its input, its weight and its bias.
Linear = Callable[[str, Any, numpy.ndarray, numpy.ndarray], Any]
Probe = tuple[int, numpy.ndarray, numpy.ndarray]  # A layer, and a weight and a bias that read it.
Ends = tuple[list[Any], list[Any]]  # A graph's inputs and outputs.


def encoder(
    weights: EncoderWeights, depth: int, make_linear: Linear, probe: Probe | None = None
) -> Ends:
    """From (rows, pieces, width) embeddings and a (rows, 1, 1, pieces) mask, which is added to the
    attention's scores, to the vectors after `depth` layers. Each ends with any `probe`'s values."""
    ops = backend.openvino().opset13
    width, heads = weights.config["hidden_size"], weights.config["num_attention_heads"]
    embeddings, mask = vectors_input(3, width), ops.parameter([-1, 1, 1, -1], numpy.float32)

    def normed(vectors: Any, name: str) -> Any:
        epsilon = weights.config.get("layer_norm_eps", 1e-12)
        standard = ops.mvn(vectors, numpy.array([2]), True, epsilon, "inside_sqrt")
        scaled = ops.multiply(standard, constant(weights[f"{name}.weight"]))
        return ops.add(scaled, constant(weights[f"{name}.bias"]))

    def dense(vectors: Any, *names: str) -> Any:
        """Layers that read the same vectors run as one."""
        joined = (
            numpy.concatenate([weights[f"{n}.{k}"] for n in names]) for k in ("weight", "bias")
        )
        return make_linear(names[0], vectors, *joined)

    def by_head(vectors: Any) -> Any:
        split = ops.reshape(vectors, numpy.array([0, 0, heads, width // heads]), True)
        return ops.transpose(split, numpy.array([0, 2, 1, 3]))

    def attended(vectors: Any, name: str) -> Any:
        three = dense(vectors, *(f"{name}.{part}" for part in ("query", "key", "value")))
        query, key, value = map(by_head, ops.split(three, 2, 3).outputs())
        scores = ops.multiply(
            ops.matmul(query, key, False, True), constant((width // heads) ** -0.5)
        )
        mixed = ops.matmul(ops.softmax(ops.add(scores, mask), 3), value, False, False)
        mixed = ops.transpose(mixed, numpy.array([0, 2, 1, 3]))
        return ops.reshape(mixed, numpy.array([0, 0, width]), True)

    hidden = normed(embeddings, "embeddings.LayerNorm")
    layers = [hidden]
    for name in (f"encoder.layer.{number}" for number in range(depth)):
        change = dense(attended(hidden, f"{name}.attention.self"), f"{name}.attention.output.dense")
        hidden = normed(ops.add(change, hidden), f"{name}.attention.output.LayerNorm")
        wide = ops.gelu(dense(hidden, f"{name}.intermediate.dense"), "erf")
        change = dense(wide, f"{name}.output.dense")
        hidden = normed(ops.add(change, hidden), f"{name}.output.LayerNorm")
        layers.append(hidden)
    if probe:
        hidden = ops.concat([hidden, linear(layers[probe[0]], *probe[1:])], 2)
    return [embeddings, mask], [hidden]


def prepare(architecture: Architecture, weights: Arrays, width: int) -> Ends:
    """From a basic meaning to its share of the hidden layer, its share of each further head that
    reads it, and any sensorimotor values.

    This half depends on the word alone, so it is run once a word and not once a use.
    """
    basic = vectors_input(2, width)
    share, values = _hidden_share(architecture, weights, width, {"basic": basic})
    if architecture.description:
        hidden = linear(basic, *layer(weights, "description.basic.0"))
        values = [
            linear(backend.openvino().opset13.relu(hidden), *layer(weights, "description.basic.2"))
        ]
    shares = [
        linear(basic, weight[:, width:], numpy.zeros_like(bias))
        for weight, bias in _head_layers(architecture, weights)
        if weight.shape[1] > width
    ]
    return [basic], [share, *shares, *values]


def decide(architecture: Architecture, weights: Arrays, width: int) -> Ends:
    """From the sentence, the word in it and the basic meaning's share, to the activated hidden
    layer and any sensorimotor values."""
    ops = backend.openvino().opset13
    inputs = {"sentence": vectors_input(2, width), "contextual": vectors_input(2, width)}
    share, values = _hidden_share(architecture, weights, width, inputs)
    prepared = vectors_input(2, weights["head.output.weight"].shape[1])
    hidden = ops.add(share, prepared)
    if architecture.activation != "linear":
        hidden = getattr(ops, architecture.activation)(
            hidden, *["erf"] * (architecture.activation == "gelu")
        )
    return [*inputs.values(), prepared], [hidden, *values]


def heads(architecture: Architecture, weights: Arrays, width: int) -> Ends:
    """From the word in its sentence to its share of each further head's outputs."""
    vectors = vectors_input(2, width)
    layers = _head_layers(architecture, weights)
    return [vectors], [linear(vectors, weight[:, :width], bias) for weight, bias in layers]


def _head_layers(
    architecture: Architecture, weights: Arrays
) -> list[tuple[numpy.ndarray, numpy.ndarray]]:
    return [layer(weights, f"word_values.{name}.linear") for name in architecture.heads]


def layer(weights: Arrays, name: str) -> tuple[numpy.ndarray, numpy.ndarray]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def output_layer(weights: Arrays) -> numpy.ndarray:
    """The weights of the logit, and then its bias. It runs in NumPy, to keep its precision."""
    rows = numpy.column_stack([weights["head.output.weight"], weights["head.output.bias"]])
    rows = rows.astype(numpy.float32)
    return rows[1] - rows[0] if len(rows) == 2 else rows[0]


def _hidden_share(
    architecture: Architecture, weights: Arrays, width: int, inputs: dict[str, Any]
) -> tuple[Any, list[Any]]:
    """The part of each contrast's sum that comes from these inputs. The bias goes with `basic`."""
    ops = backend.openvino().opset13
    shares, values = [], []
    for number, kind in enumerate(architecture.contrasts):
        name = f"head.contrasts.{number}"
        weight, bias = weights[f"{name}.linear.weight"], weights[f"{name}.linear.bias"]
        features, columns, start = [], [], 0
        for feature in CONTRASTS[kind]:
            source, _, projected = feature.partition("_")
            size = len(weights[f"{name}.projection.weights.0"]) if projected else width
            if source in inputs:
                features.append(inputs[source])
                columns.append(weight[:, start : start + size])
                if projected:
                    features[-1] = _projected(inputs[source], weights, f"{name}.projection")
                    values.append(features[-1])
            start += size
        if not features:  # The contrast has only its bias here.
            features, columns = [inputs["basic"]], [numpy.zeros((len(bias), width))]
        own_bias = bias if "basic" in inputs else numpy.zeros_like(bias)
        shares.append(linear(ops.concat(features, 1), numpy.hstack(columns), own_bias))
    return ops.concat(shares, 1), values[:1]


def _projected(vectors: Any, weights: Arrays, name: str) -> Any:
    """One small ReLU network for each sensorimotor dimension."""
    ops = backend.openvino().opset13
    centred = ops.subtract(vectors, constant(weights[f"{name}.mean"]))
    standard = ops.divide(centred, constant(weights[f"{name}.scale"]))
    depth = sum(key.startswith(f"{name}.weights.") for key in weights)
    outputs = []
    for dimension in range(len(weights[f"{name}.weights.0"])):
        hidden = standard
        for layer in range(depth):
            weight, bias = (
                weights[f"{name}.{k}.{layer}"][dimension] for k in ("weights", "biases")
            )
            hidden = linear(ops.relu(hidden) if layer else hidden, weight.T, bias)
        outputs.append(hidden)
    return ops.concat(outputs, 1)

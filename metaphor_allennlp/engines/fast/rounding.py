"""Linear layers, exact or rounded to int8 in a form that OpenVINO runs as integer products.

A few of RoBERTa's activations are far larger than the rest, and one scale for them all would round
the rest to nothing. So those few get scales of their own, which are moved into the weights, as in
SmoothQuant (Xiao et al. 2023). The scales are fixed, so a score does not depend on its batch.
"""

from functools import cache
from typing import Any

import numpy

from metaphor_allennlp.engines.fast import backend

# So many of a layer's inputs share one range. A neuron that was quiet in calibration may yet fire.
_SHARING = 0.99


def constant(values: Any) -> Any:
    array = numpy.ascontiguousarray(values, numpy.float32)
    return backend.openvino().opset13.constant(array, shared_memory=True)


def vectors_input(rank: int, width: int) -> Any:
    return backend.openvino().opset13.parameter([-1] * (rank - 1) + [width], numpy.float32)


def linear(inputs: Any, weight: numpy.ndarray, bias: numpy.ndarray) -> Any:
    ops = backend.openvino().opset13
    return ops.add(ops.matmul(inputs, constant(weight), False, True), constant(bias))


def int8_linear(
    inputs: Any, weight: numpy.ndarray, bias: numpy.ndarray, ranges: numpy.ndarray, largest: int
) -> Any:
    """`ranges` holds the lowest, the mean and the highest value of each input."""
    ops = backend.openvino().opset13
    low, mean, high = ranges.astype(numpy.float32)
    low = numpy.minimum(low, numpy.quantile(low, 1 - _SHARING))
    high = numpy.maximum(high, numpy.quantile(high, _SHARING))
    step = ((high - low).clip(min=1e-6) / 255).astype(numpy.float32)
    shift = (-low / step).round()
    scaled = weight * step
    scale = abs(scaled).max(1, keepdims=True).clip(min=1e-12) / largest
    rounded = (scaled / scale).round()
    # The mean input gives the output that it gave, whatever rounding did to the weights.
    bias = weight @ mean + bias - rounded @ (mean / step + shift) * scale[:, 0]

    levels = ops.add(ops.multiply(inputs, constant(1 / step)), constant(shift))
    ends = [ops.constant(numpy.float32(end)) for end in (0, 255, 0, 255)]
    weights = ops.multiply(
        ops.convert(ops.constant(rounded.astype("int8")), "f32"), constant(scale)
    )
    product = ops.matmul(ops.fake_quantize(levels, *ends, 256), weights, False, True)
    return ops.add(product, constant(bias))


@cache
def largest_weight() -> int:
    """An x86 processor without VNNI sums two products in 16 bits, which 8-bit weights overflow."""
    width = 64
    ones = numpy.ones((width, width), numpy.float32)
    rows = vectors_input(2, width)
    ranges = ones[:3] * [[0], [0], [1]]
    sums = int8_linear(rows, ones, numpy.zeros(width), ranges, 127)
    (found,) = backend.Graph(backend.compiled([rows], [sums]))(ones)
    return 127 if numpy.allclose(found, width, rtol=0.02) else 63

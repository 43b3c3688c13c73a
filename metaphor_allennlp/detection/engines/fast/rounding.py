"""Linear layers quantised to int8, with fixed ranges.

A few of RoBERTa's activations are far larger than the rest, and one scale for them all would round
the rest to nothing. So those few get scales of their own, which are moved into the weights, as in
SmoothQuant (Xiao et al. 2023). The scales are fixed, so a score does not depend on its batch.
"""

from collections.abc import Sequence

import numpy

from metaphor_allennlp.detection.engines.fast.graph_writer import MICROSOFT, GraphWriter, Layer

# This share of a layer's inputs has one range. A neuron that was quiet in calibration may yet fire.
_SHARING = 0.99


def int8_linear(
    graph: GraphWriter, inputs: str, layers: Sequence[Layer], ranges: numpy.ndarray
) -> list[str]:
    """Adds linear layers that read the same inputs, and returns their outputs.

    `ranges` holds the lowest, the mean and the highest value of each input.
    """
    low, mean, high = ranges.astype(numpy.float32)
    usual_low, usual_high = numpy.quantile(low, 1 - _SHARING), numpy.quantile(high, _SHARING)
    usual_step = max(usual_high - usual_low, 1e-6) / 255
    # The same level stands for 0 in every input, which saves an addition.
    zero = numpy.clip(numpy.ceil(-usual_low / usual_step), 1, 254)
    step = numpy.maximum(-low / zero, high / (255 - zero)).clip(min=usual_step).astype("float32")
    in_steps = graph.node("Mul", inputs, 1 / step)
    levels = graph.node("QuantizeLinear", in_steps, 1.0, numpy.uint8(zero))

    outputs = []
    for weight, bias in layers:
        scaled = weight * step
        scale = weight_steps(scaled)
        rounded = (scaled / scale[:, None]).round()
        # The mean input gives the output that it gave, whatever rounding did to the weights.
        bias = weight @ mean + bias - rounded @ (mean / step + zero) * scale
        no_zero_points = "", ""
        operands = levels, rounded.astype("int8").T, 1.0, scale, *no_zero_points, bias
        outputs.append(graph.node("MatMulIntegerToFloat", *operands, domain=MICROSOFT))
    return outputs


def weight_steps(weight: numpy.ndarray) -> numpy.ndarray:
    """The step to which each row of a weight is rounded: the finest that no processor overflows on.

    An x86 processor without VNNI adds the products of columns 2n and 2n + 1 in 16 bits. Inputs go
    up to 255, so such a pair of rounded weights may add up to 128 at most. That costs far less
    than the usual remedy of 7-bit weights, and lets every processor use the same numbers.
    """
    pairs = weight[:, :-1:2] + weight[:, 1::2]
    return numpy.maximum(abs(weight).max(1), abs(pairs).max(1)).clip(min=1e-12) / 127

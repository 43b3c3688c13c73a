"""Linear layers quantised to int8, with fixed ranges.

A few of RoBERTa's activations are far larger than the rest, and one scale for them all would round
the rest to nothing. So those few get scales of their own, which are moved into the weights, as in
SmoothQuant (Xiao et al. 2023). The scales are fixed, so a score does not depend on its batch.
"""

from collections.abc import Sequence

import numpy

from metaphor_allennlp.engines.fast.backend import Graph
from metaphor_allennlp.engines.fast.graph_writer import MICROSOFT, GraphWriter, Layer
from metaphor_allennlp.engines.fast.overflow import EIGHT_BITS, PROBE_WIDTH

# This share of a layer's inputs has one range. A neuron that was quiet in calibration may yet fire.
_SHARING = 0.99


def int8_linear(
    graph: GraphWriter, inputs: str, layers: Sequence[Layer], ranges: numpy.ndarray, largest: int
) -> list[str]:
    """Adds linear layers that read the same inputs, and returns their outputs.

    `ranges` holds the lowest, the mean and the highest value of each input. The weights are
    rounded to whole numbers from `-largest` to `largest`.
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
        scale = abs(scaled).max(1).clip(min=1e-12) / largest
        rounded = (scaled / scale[:, None]).round()
        # The mean input gives the output that it gave, whatever rounding did to the weights.
        bias = weight @ mean + bias - rounded @ (mean / step + zero) * scale
        no_zero_points = "", ""
        operands = levels, rounded.astype("int8").T, 1.0, scale, *no_zero_points, bias
        outputs.append(graph.node("MatMulIntegerToFloat", *operands, domain=MICROSOFT))
    return outputs


def overflow_probe() -> Graph:
    """A layer whose inputs and weights are all as large as 8 bits allow. See `overflow.py`."""
    graph, ones = GraphWriter(), numpy.ones((PROBE_WIDTH, PROBE_WIDTH), numpy.float32)
    layer, ranges = (ones, 0 * ones[0]), ones[:3] * [[0], [0], [1]]
    inputs = graph.input(None, PROBE_WIDTH)
    return graph.finished(int8_linear(graph, inputs, [layer], ranges, EIGHT_BITS))

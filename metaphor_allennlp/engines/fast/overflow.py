"""Finds whether this processor can multiply by 8-bit weights.

An x86 processor without VNNI adds two products in 16 bits, which 8-bit weights overflow.
"""

import numpy

from metaphor_allennlp.engines.fast.backend import Graph, Session

SEVEN_BITS, EIGHT_BITS = 63, 127
PROBE_WIDTH = 64


def largest_weight(probe: Graph) -> int:
    """The largest weight that is safe here. `probe` is from `rounding.overflow_probe`."""
    (sums,) = Session(probe)(numpy.ones((PROBE_WIDTH, PROBE_WIDTH), numpy.float32))
    return EIGHT_BITS if numpy.allclose(sums, PROBE_WIDTH, rtol=0.02) else SEVEN_BITS

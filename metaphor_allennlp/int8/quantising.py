"""Rounds a module's linear layers to int8, in a form that OpenVINO runs as integer products.

A few of RoBERTa's activations are far larger than the rest, and one scale for them all would round
the rest to nothing. So those few get scales of their own, which are moved into the weights, as in
SmoothQuant (Xiao et al. 2023). The scales are fixed, so a score does not depend on its batch.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch

from metaphor_allennlp.int8.runtime import release_memory

# So many of a layer's inputs share one range. A neuron that was quiet in calibration may yet fire.
_SHARING = 0.99


def quantise(module: torch.nn.Module, calibrate: Callable[[], object], largest_weight: int) -> None:
    """`calibrate` runs the module on typical input. Its layers are then replaced in place."""
    seen: dict[Any, list[torch.Tensor]] = defaultdict(list)

    def record(layer: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        seen[layer].append(torch.stack([rows.amin(0), rows.mean(0), rows.amax(0)]))

    layers = {n: each for n, each in module.named_modules() if isinstance(each, torch.nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(record)
    calibrate()
    while layers:
        name, layer = layers.popitem()
        lows, means, highs = torch.stack(seen.pop(layer)).unbind(1)
        ranges = lows.amin(0), means.mean(0), highs.amax(0)
        module.set_submodule(name, _Int8Linear(layer, *ranges, largest_weight))
        release_memory()


class _Int8Linear(torch.nn.Module):
    def __init__(
        self,
        layer: torch.nn.Linear,
        low: torch.Tensor,
        mean: torch.Tensor,
        high: torch.Tensor,
        largest_weight: int,
    ) -> None:
        super().__init__()
        low, high = low.minimum(low.quantile(1 - _SHARING)), high.maximum(high.quantile(_SHARING))
        step = (high - low).clamp(min=1e-6) / 255
        self.gain, self.shift = 1 / step, (-low / step).round()
        weight = layer.weight * step
        self.scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / largest_weight
        self.weight = (weight / self.scale).round().to(torch.int8)
        # The mean input gives the output that it gave, whatever rounding did to the weights.
        self.bias = layer.forward(mean) - (self.weight * self.scale) @ (mean / step + self.shift)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        release_memory()
        levels = inputs * self.gain + self.shift
        rounded = torch.fake_quantize_per_tensor_affine(levels, 1, 0, 0, 255)
        return torch.nn.functional.linear(rounded, self.weight.float() * self.scale, self.bias)

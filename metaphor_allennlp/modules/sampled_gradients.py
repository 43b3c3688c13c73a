"""A cheaper backward pass for an encoder whose loss depends on few of its word pieces.

A per-target classifier reads two vectors of a sentence, so most pieces carry little gradient.
"""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError

_FEWEST_ROWS = 256  # Drawing fewer would add much noise, and save little time.


def sample_weight_gradients(module: torch.nn.Module, share: float) -> None:
    """Make each linear layer estimate its weight's gradient from about a `share` of the pieces.

    A piece is drawn in proportion to the norm of its gradient and weighted by the inverse of that
    chance, so the expected gradient stays the same. The gradient passed to the layer below is
    exact, because errors in that one would multiply from layer to layer.
    """
    if not 0 < share <= 1:
        raise ConfigurationError(f"gradient_share must be above 0 and at most 1, not {share}")
    for name, layer in list(module.named_modules()) if share < 1 else ():
        if type(layer) is torch.nn.Linear and layer.weight.requires_grad:
            module.set_submodule(name, _SampledLinear(layer, share))


class _SampledLinear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear, share: float) -> None:
        super().__init__()
        self.weight, self.bias, self._share = layer.weight, layer.bias, share

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs = torch.nn.functional.linear(inputs, self.weight.detach(), self.bias)
        return _WeightGradient.apply(outputs, inputs.detach(), self.weight, self._share)


class _WeightGradient(torch.autograd.Function):
    """Passes a layer's outputs through, and gives the gradient of the weight that made them."""

    @staticmethod
    def forward(
        ctx: Any, outputs: torch.Tensor, inputs: torch.Tensor, weight: torch.Tensor, share: float
    ) -> torch.Tensor:
        ctx.save_for_backward(inputs)
        ctx.share = share
        return outputs

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        rows, inputs = gradient.flatten(0, -2), ctx.saved_tensors[0].flatten(0, -2)
        norms = rows.norm(dim=1).float()
        chances = (max(ctx.share * len(rows), _FEWEST_ROWS) * norms / norms.sum()).clamp(max=1)
        drawn = (torch.rand_like(chances) < chances).nonzero().squeeze(1)
        weighted = rows.index_select(0, drawn).div_(chances[drawn].unsqueeze(1))
        return gradient, None, weighted.T @ inputs.index_select(0, drawn).to(rows.dtype), None

"""The regressors that map a vector to the 11 Lancaster dimensions."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError

from metaphor_allennlp.core.lexicons import regressor_weights
from metaphor_allennlp.core.lexicons.norms import DIMENSIONS


class Projection(torch.nn.Module, FromParams):
    """Maps a vector to the 11 Lancaster dimensions, with a small ReLU network for each.

    Once `fit_input` has been called, inputs are standardised first. `pretrained_file` is `bert-
    layer0`, `roberta-last` or a file from `allennlp export-regressors`.
    """

    mean: torch.Tensor
    scale: torch.Tensor

    def __init__(
        self,
        input_dim: int,
        hidden_dims: list[int] | None = None,
        pretrained_file: str | None = None,
        trainable: bool = False,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.weights = torch.nn.ParameterList()
        self.biases = torch.nn.ParameterList()
        for inputs, outputs in pairwise([input_dim, *(hidden_dims or (384, 192)), 1]):
            for parameters, rows in ((self.weights, inputs), (self.biases, 1)):
                parameters.append(
                    (torch.rand(len(DIMENSIONS), rows, outputs) * 2 - 1) / inputs**0.5
                )
        self.register_buffer("mean", torch.zeros(input_dim))
        self.register_buffer("scale", torch.ones(input_dim))
        self.dropout = torch.nn.Dropout(dropout)
        self.requires_grad_(trainable)
        if pretrained_file is not None:
            self._load_pretrained(pretrained_file)

    def _load_pretrained(self, name: str) -> None:
        state = {key: torch.from_numpy(a) for key, a in regressor_weights.load(name).items()}
        given, needed = _widths(state), _widths(self.state_dict())
        if given != needed:
            raise ConfigurationError(
                f"the regressors {name} have layers {given} wide, and here they must be {needed}; "
                "train some for this encoder from training_config/sensorimotor.jsonnet"
            )
        self.load_state_dict(state)

    def fit_input(self, vectors: torch.Tensor) -> None:
        """Standardise later inputs by these (n, input_dim) vectors, to a deviation of a half."""
        self.mean.copy_(vectors.mean(0))
        self.scale.copy_(2 * vectors.std(0, correction=0).clamp(min=1e-3))

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        """(..., input_dim) to (..., 11)."""
        hidden = self.dropout((vectors - self.mean) / self.scale).reshape(1, -1, vectors.size(-1))
        hidden = hidden.expand(len(DIMENSIONS), -1, -1)
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            hidden = torch.baddbmm(bias, hidden.relu() if layer else hidden, weight)
        return hidden.squeeze(-1).T.reshape(*vectors.shape[:-1], len(DIMENSIONS))


def _widths(state: dict[str, torch.Tensor]) -> Sequence[int]:
    return [tensor.size(1) for name, tensor in state.items() if name.startswith("weights.")]

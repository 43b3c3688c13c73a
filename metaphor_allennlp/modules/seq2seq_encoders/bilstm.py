"""A bidirectional LSTM that a CPU trains quickly."""

import torch
from allennlp.modules import Seq2SeqEncoder

from metaphor_allennlp.data import hub


@Seq2SeqEncoder.register("padded_bilstm")
class PaddedBiLstm(Seq2SeqEncoder):
    """Computes what one layer of AllenNLP's bidirectional `lstm` does.

    That one packs its sentences, and torch has no fused CPU kernel for packed ones. Here each
    direction reads a padded batch in which the padding comes last. `precision` applies to a CPU.
    """

    def __init__(self, input_size: int, hidden_size: int, precision: str = "auto") -> None:
        super().__init__()
        self.forwards = torch.nn.LSTM(input_size, hidden_size, batch_first=True)
        self.backwards = torch.nn.LSTM(input_size, hidden_size, batch_first=True)
        self._precision = precision

    def get_input_dim(self) -> int:
        return self.forwards.input_size

    def get_output_dim(self) -> int:
        return 2 * self.forwards.hidden_size

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """(batch, words, input_size) to (batch, words, 2 * hidden_size)."""
        batch, width = mask.shape
        places = torch.arange(batch * width, device=mask.device).view(batch, width)
        mirror = 2 * places[:, :1] + mask.sum(1, keepdim=True) - 1 - places
        order = torch.where(mask, mirror, places).flatten()

        def reverse(vectors: torch.Tensor) -> torch.Tensor:
            return vectors.flatten(0, 1).index_select(0, order).view(vectors.shape)

        # On a GPU, autocast runs cuDNN's LSTM in float16 whatever type was asked for, and small
        # gradients would underflow. So the LSTM stays in float32 there.
        precision = "float32" if inputs.is_cuda else self._precision
        inputs = inputs.to(hub.choose_dtype(precision, inputs.device))
        with hub.autocast(precision, inputs.device):
            halves = self.forwards(inputs)[0], reverse(self.backwards(reverse(inputs))[0])
        return torch.cat(halves, -1).float() * mask.unsqueeze(-1)

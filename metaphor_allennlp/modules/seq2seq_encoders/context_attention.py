"""The attention of Mao et al.'s RNN_MHCA, which sets each word beside its near context."""

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder


@Seq2SeqEncoder.register("context_attention")
class ContextAttention(Seq2SeqEncoder):
    """The states of a bidirectional `encoder`, and what each finds in those that lead up to it.

    A forward state attends to the `window` before it, and a backward state to those after it. The
    attention has no weights of its own, and beyond the sentence it sees zeros.
    """

    def __init__(
        self, input_size: int, encoder: Lazy[Seq2SeqEncoder], window: int = 3, heads: int = 16
    ) -> None:
        super().__init__()
        self.encoder = encoder.construct(input_size=input_size)
        if not self.encoder.is_bidirectional() or self.encoder.get_output_dim() % (2 * heads):
            raise ConfigurationError(
                f"the encoder needs two directions that {heads} heads can share"
            )
        self._window, self._heads = window, heads

    def get_input_dim(self) -> int:
        return self.encoder.get_input_dim()

    def get_output_dim(self) -> int:
        return 2 * self.encoder.get_output_dim()

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.encoder(inputs, mask) * mask.unsqueeze(-1)
        forwards, backwards = states.chunk(2, -1)
        return torch.cat(
            [states, self._attend(forwards), self._attend(backwards.flip(1)).flip(1)], -1
        )

    def _attend(self, states: torch.Tensor) -> torch.Tensor:
        padded = torch.nn.functional.pad(states, (0, 0, self._window, 0))[:, :-1]
        earlier = padded.unflatten(-1, (self._heads, -1)).unfold(1, self._window, 1)
        queries = states.unflatten(-1, (self._heads, -1)).unsqueeze(-1)
        weights = (queries * earlier).sum(-2, keepdim=True).softmax(-1)
        return (weights * earlier).sum(-1).flatten(-2)

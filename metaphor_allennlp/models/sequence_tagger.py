"""The sequence labeller of Gao et al. (2018) and Kehat and Pustejovsky (2021)."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward, Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask

from metaphor_allennlp.models.base import Metadata, Tagger


class _QuickDropout(torch.nn.Dropout):
    """On a CPU, torch draws uniform numbers over twice as fast as it draws Bernoulli ones."""

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        if not (self.training and 0 < self.p < 1):
            return super().forward(vectors)
        return vectors * torch.rand_like(vectors).ge_(self.p).div_(1 - self.p)


@Model.register("metaphor_tagger")
class SequenceTagger(Tagger):
    """Embedders, an encoder and a feed-forward net. Input widths follow from the embedders."""

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Lazy[Seq2SeqEncoder],
        feedforward: Lazy[FeedForward],
        input_dropout: float = 0.0,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.text_field_embedder = text_field_embedder
        self.input_dropout = _QuickDropout(input_dropout)
        self.encoder = encoder.construct(input_size=text_field_embedder.get_output_dim())
        self.dropout = torch.nn.Dropout(dropout)
        self.feedforward = feedforward.construct(input_dim=self.encoder.get_output_dim())
        self.output = torch.nn.Linear(self.feedforward.get_output_dim(), 1)

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        tags: torch.Tensor | None = None,
        annotated: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """`tags` and `annotated` are (batch, words), as are the `scores` and `tags` returned."""
        mask = get_text_field_mask(tokens)
        encoded = self.encoder(self.input_dropout(self.text_field_embedder(tokens)), mask)
        logits = self.output(self.feedforward(self.dropout(encoded))).squeeze(-1)
        return self._output(logits, mask, metadata, tags, annotated)

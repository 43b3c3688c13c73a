"""The target classifier of Gao et al. (2018) and Kehat and Pustejovsky (2020)."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward, Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask, masked_softmax, weighted_sum

from metaphor_allennlp.models.base import Classifier, Metadata


@Model.register("metaphor_classifier")
class AttentionClassifier(Classifier):
    """Judges one target word with a BiLSTM and attention (Kehat and Pustejovsky 2020).

    `text_field_embedder` and `encoder` give each word a vector, linear attention pools them, and
    `feedforward` leads to the logit. It learns which word is the target only from its inputs, so
    one must be the target indicator.
    """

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
        self.input_dropout = torch.nn.Dropout(input_dropout)
        self.encoder = encoder.construct(input_size=text_field_embedder.get_output_dim())
        self.attention = torch.nn.Linear(self.encoder.get_output_dim(), 1, bias=False)
        self.dropout = torch.nn.Dropout(dropout)
        self.feedforward = feedforward.construct(input_dim=self.encoder.get_output_dim())
        self.output = torch.nn.Linear(self.feedforward.get_output_dim(), 1)

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        target_index: torch.Tensor,
        label: torch.Tensor | None = None,
        weight: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """Judge a batch. `target_index`, `label`, `weight` and the `score` out are (batch,)."""
        mask = get_text_field_mask(tokens)
        encoded = self.encoder(self.input_dropout(self.text_field_embedder(tokens)), mask)
        weights = masked_softmax(self.attention(encoded).squeeze(-1), mask, memory_efficient=True)
        logits = self.output(self.feedforward(self.dropout(weighted_sum(encoded, weights))))
        return self._output(logits.squeeze(-1), target_index, metadata, label, weight)

"""The sequence tagger of Gao et al. (2018) and Kehat and Pustejovsky (2021)."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward, Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask

from metaphor_allennlp.models.base import Metadata, Tagger


class _QuickDropout(torch.nn.Dropout):
    """Dropout from uniform numbers, which a CPU draws twice as fast as Bernoulli ones."""

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        if not (self.training and 0 < self.p < 1):
            return super().forward(vectors)
        return vectors * torch.rand_like(vectors).ge_(self.p).div_(1 - self.p)


@Model.register("metaphor_tagger")
class BiLstmTagger(Tagger):
    """Tags every word with a BiLSTM over its embeddings (Kehat and Pustejovsky 2021).

    `text_field_embedder`, `encoder` and `feedforward` lead to a logit for each word. Their input
    widths follow from the embedders. `beside_states` names an embedder whose vectors the feed-
    forward net reads too.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Lazy[Seq2SeqEncoder],
        feedforward: Lazy[FeedForward],
        input_dropout: float = 0.0,
        dropout: float = 0.0,
        beside_states: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.text_field_embedder = text_field_embedder
        self.input_dropout = _QuickDropout(input_dropout)
        self.encoder = encoder.construct(input_size=text_field_embedder.get_output_dim())
        self.dropout = torch.nn.Dropout(dropout)
        self._beside = (
            _place_of(beside_states, text_field_embedder) if beside_states else slice(0, 0)
        )
        width = self.encoder.get_output_dim() + self._beside.stop - self._beside.start
        self.feedforward = feedforward.construct(input_dim=width)
        self.output = torch.nn.Linear(self.feedforward.get_output_dim(), 1)

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        tags: torch.Tensor | None = None,
        annotated: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """Tag a batch. `tags`, `annotated` and the output's `scores` are (batch, words)."""
        mask = get_text_field_mask(tokens)
        embedded = self.input_dropout(self.text_field_embedder(tokens))
        encoded = self.encoder(embedded, mask)
        if self._beside.stop:
            encoded = torch.cat([encoded, embedded[..., self._beside]], -1)
        logits = self.output(self.feedforward(self.dropout(encoded))).squeeze(-1)
        return self._output(logits, mask, metadata, tags, annotated)


def _place_of(name: str, embedder: TextFieldEmbedder) -> slice:
    """Find one embedder's columns among the joined vectors, which are in order of name."""
    widths = {key: each.get_output_dim() for key, each in embedder._token_embedders.items()}
    if name not in widths:
        raise ConfigurationError(f"beside_states must be one of {', '.join(widths)}, not {name}")
    start = sum(width for key, width in widths.items() if key < name)
    return slice(start, start + widths[name])

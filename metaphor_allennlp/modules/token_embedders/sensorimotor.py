"""Embeds a word by its 11 Lancaster norms, predicted or looked up."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.modules import TokenEmbedder

from metaphor_allennlp.core.corpora.named import lexicon_path
from metaphor_allennlp.core.lexicons.norms import DIMENSIONS, read_norms
from metaphor_allennlp.modules.projection import Projection
from metaphor_allennlp.modules.token_embedders.word_table import WordTable


@TokenEmbedder.register("sensorimotor")
class SensorimotorEmbedder(TokenEmbedder):
    """Embeds each word as the 11 values that `projection` predicts from another `embedder`.

    It takes that embedder's indexer, and gives (batch, words, 11).
    """

    def __init__(self, embedder: TokenEmbedder, projection: Lazy[Projection]) -> None:
        super().__init__()
        self.embedder = embedder
        self.projection = projection.construct(input_dim=embedder.get_output_dim())

    def get_output_dim(self) -> int:
        return len(DIMENSIONS)

    def forward(self, *tensors: Any, **named_tensors: Any) -> torch.Tensor:
        """Project the inner embedder's vectors to (batch, words, 11)."""
        if len(named_tensors) == 1:  # AllenNLP passes an indexer's only tensor by position.
            tensors, named_tensors = tuple(named_tensors.values()), {}
        return self.projection(self.embedder(*tensors, **named_tensors))


@TokenEmbedder.register("lancaster_norms")
class NormsEmbedder(TokenEmbedder):
    """Embeds each word as its own 11 Lancaster norms, or as zeros if it has none.

    It takes the `word_keys` indexer, and gives (batch, words, 11). `pretrained_file` is `lancaster`
    or a file. The norms are saved with the model.
    """

    def __init__(self, pretrained_file: str | None = None) -> None:
        super().__init__()
        norms = read_norms(lexicon_path(pretrained_file)) if pretrained_file else {}
        rows = torch.tensor(list(norms.values())).view(-1, len(DIMENSIONS))
        self.table = WordTable(list(norms), rows)

    def get_output_dim(self) -> int:
        return len(DIMENSIONS)

    def forward(
        self, exact: torch.Tensor, lower: torch.Tensor, stripped: torch.Tensor
    ) -> torch.Tensor:
        """(batch, words) keys to (batch, words, 11)."""
        return self.table(lower, stripped)[0]

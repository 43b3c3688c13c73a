"""A base class for an embedder that computes numbers from the word itself."""

from collections.abc import Sequence

import torch
from allennlp.modules import TokenEmbedder


class WordEmbedder(TokenEmbedder):
    """Embeds each word as the numbers that `embed` gives for it. Takes the `word_text` indexer."""

    def embed(self, word: str) -> Sequence[float]:
        raise NotImplementedError

    def get_output_dim(self) -> int:
        return len(self.embed("word"))

    def forward(self, byte_counts: torch.Tensor, text_bytes: torch.Tensor) -> torch.Tensor:
        """Turn (batch, words) counts and (batch, bytes) of UTF-8 into (batch, words, dim)."""
        vectors = torch.zeros(*byte_counts.shape, self.get_output_dim())
        for row, counts, text in zip(vectors, byte_counts.tolist(), text_bytes, strict=True):
            words = text[: sum(counts)].split([count for count in counts if count])
            found = [self.embed(bytes(word.tolist()).decode()) for word in words]
            row[: len(found)] = torch.tensor(found, dtype=torch.float32)
        return vectors.to(byte_counts.device)

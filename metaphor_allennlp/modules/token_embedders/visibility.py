"""Visibility Embeddings and their controls. All take the `word_keys` indexer, and none trains."""

from functools import lru_cache
from pathlib import Path

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder

from metaphor_allennlp.core.lexicons.visibility import CLASSES, SHIPPED_TABLE, VisibilityTable
from metaphor_allennlp.modules.token_embedders.word_table import WordTable

_VISUAL, _NON_VISUAL = CLASSES.index("visual"), CLASSES.index("non_visual")


class _FixedEmbedder(TokenEmbedder):
    def __init__(self, embedding_dim: int = 50) -> None:
        super().__init__()
        if embedding_dim < 1:
            raise ConfigurationError(f"embedding_dim must be at least 1, not {embedding_dim}")
        self._dim = embedding_dim

    def get_output_dim(self) -> int:
        return self._dim


@lru_cache(maxsize=1)  # The folds of a cross-validation read the file once.
def _classes_and_grades(path: Path, modified: int) -> tuple[list[str], torch.Tensor]:
    table = VisibilityTable.load(path)
    rows = [(CLASSES.index(table.word_class(word)), table.grade(word)) for word in table.words]
    return table.words, torch.tensor(rows, dtype=torch.float16)


@TokenEmbedder.register("visibility")
class VisibilityEmbedder(_FixedEmbedder):
    """Embeds each word by whether image captions hold it (Kehat and Pustejovsky's VE).

    Each class has one unit vector: all +1 for visual words, all -1 for non-visual ones, and a fixed
    random one each for stop words and unknown words. It takes the `word_keys` indexer, and gives
    (batch, words, embedding_dim).

    `pretrained_file` is a table from `allennlp build-visibility`; the default is the shipped one.
    """

    class_vectors: torch.Tensor

    def __init__(self, embedding_dim: int = 50, pretrained_file: str | None = None) -> None:
        super().__init__(embedding_dim)
        path = Path(pretrained_file or SHIPPED_TABLE).expanduser()
        self.table = WordTable(*_classes_and_grades(path, path.stat().st_mtime_ns))
        vectors = torch.randn(len(CLASSES), self._dim, generator=torch.Generator().manual_seed(0))
        vectors[_VISUAL], vectors[_NON_VISUAL] = 1, -1
        self.register_buffer("class_vectors", torch.nn.functional.normalize(vectors))

    def forward(
        self, exact: torch.Tensor, lower: torch.Tensor, stripped: torch.Tensor
    ) -> torch.Tensor:
        """(batch, words) keys to (batch, words, embedding_dim)."""
        rows, _ = self.table(lower, stripped)
        return self._vectors(rows[..., 0].long(), rows[..., 1:])

    def _vectors(self, classes: torch.Tensor, grades: torch.Tensor) -> torch.Tensor:
        return self.class_vectors[classes]


@TokenEmbedder.register("graded_visibility")
class GradedVisibilityEmbedder(VisibilityEmbedder):
    """Places a word between the non-visual and the visual vector, by its counts in each corpus."""

    def _vectors(self, classes: torch.Tensor, grades: torch.Tensor) -> torch.Tensor:
        counted = ((classes == _VISUAL) | (classes == _NON_VISUAL)).unsqueeze(-1)
        graded = grades * self.class_vectors[_VISUAL]
        return torch.where(counted, graded, self.class_vectors[classes])


@TokenEmbedder.register("random")
class RandomEmbedder(_FixedEmbedder):
    """Embeds each lower-cased word as a fixed random vector in VE's range, as a control."""

    multipliers: torch.Tensor

    def __init__(self, embedding_dim: int = 50) -> None:
        super().__init__(embedding_dim)
        self.register_buffer("multipliers", torch.randint(1 << 62, (self._dim,)) * 2 + 1)

    def forward(
        self, exact: torch.Tensor, lower: torch.Tensor, stripped: torch.Tensor
    ) -> torch.Tensor:
        # Multiply-shift hashing: the product wraps around, and is uniform over the 64-bit range.
        return (lower.unsqueeze(-1) * self.multipliers).float() / 2.0**63 / self._dim**0.5


@TokenEmbedder.register("uniform")
class UniformEmbedder(_FixedEmbedder):
    """Embeds every word as VE's visual vector, as a control."""

    def forward(
        self, exact: torch.Tensor, lower: torch.Tensor, stripped: torch.Tensor
    ) -> torch.Tensor:
        return torch.full((*lower.shape, self._dim), self._dim**-0.5, device=lower.device)

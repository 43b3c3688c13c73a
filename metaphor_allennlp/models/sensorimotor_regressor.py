"""The regressors from a word's vector to its Lancaster norms."""

from collections.abc import Iterable
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.training.metrics import Metric

from metaphor_allennlp.core.lexicons.norms import DIMENSIONS, by_dimension
from metaphor_allennlp.models.base import ReadsTrainingData
from metaphor_allennlp.modules.projection import Projection


def _correlations(pairs: torch.Tensor, dim: int) -> torch.Tensor:
    """Pearson's r between `pairs[0]` and `pairs[1]`. It is 0 where either is constant."""
    predicted, gold = pairs - pairs.mean(dim, keepdim=True)
    return torch.cosine_similarity(predicted, gold, dim)


class NormsCorrelation(Metric):
    """Pearson's r for each dimension over the words, and for each word over the dimensions."""

    def __init__(self) -> None:
        self._pairs: list[torch.Tensor] = []

    def __call__(self, predictions: torch.Tensor, gold_labels: torch.Tensor) -> None:
        """Keep a batch's predicted and true norms, each (words, 11)."""
        self._pairs.append(torch.stack([predictions.detach(), gold_labels]).double().cpu())

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        if not (reset and self._pairs):  # The trainer asks after every batch, and need not wait.
            return {}
        pairs = torch.cat(self._pairs, 1)
        self.reset()
        each = _correlations(pairs, -2)
        return {
            **{f"pearson_{name}": r for name, r in zip(DIMENSIONS, each.tolist(), strict=True)},
            "pearson_mean": each.mean().item(),
            "pearson_by_word": _correlations(pairs, -1).mean().item(),
            "count": pairs.size(1),
        }

    def reset(self) -> None:
        self._pairs = []


@Model.register("sensorimotor_regressor")
class SensorimotorRegressor(Model, ReadsTrainingData):
    """Predicts a word's 11 Lancaster norms from its vector, with a squared error loss.

    `standardise` is for spaces such as RoBERTa's last layer, where all words lie close together and
    a few dimensions are far larger than the rest.
    """

    default_predictor = "sensorimotor"

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        projection: Lazy[Projection],
        standardise: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.text_field_embedder = text_field_embedder
        self.projection = projection.construct(
            input_dim=text_field_embedder.get_output_dim(), trainable=True
        )
        self._standardise = standardise
        self._correlation = NormsCorrelation()

    @torch.no_grad()
    def read_training_data(self, batches: Iterable[dict[str, Any]]) -> None:
        if self._standardise:
            vectors = [self.text_field_embedder(batch["tokens"])[:, 0] for batch in batches]
            self.projection.fit_input(torch.cat(vectors))

    def forward(
        self, tokens: TextFieldTensors, norms: torch.Tensor | None = None
    ) -> dict[str, torch.Tensor]:
        """Predict the (batch, 11) `norms` of a batch that has one word in each instance."""
        output = {"norms": self.projection(self.text_field_embedder(tokens)[:, 0])}
        if norms is not None:
            output["loss"] = torch.nn.functional.mse_loss(output["norms"], norms)
            self._correlation(output["norms"], norms)
        return output

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._correlation.get_metric(reset)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        return {"norms": by_dimension(output_dict["norms"].tolist())}

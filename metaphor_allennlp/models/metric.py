"""The scores of the metaphor class, as an AllenNLP Metric."""

import torch
from allennlp.nn.util import dist_reduce_sum
from allennlp.training.metrics import Metric

from metaphor_allennlp.core.evaluation import scores


@Metric.register("metaphor_scores")
class MetaphorScores(Metric):
    """Counts the precision, recall and F1 of the metaphor class, over the annotated words."""

    supports_distributed = True

    def __init__(self) -> None:
        self._device = torch.device("cpu")
        self._counts = torch.zeros(4, dtype=torch.long)

    def __call__(
        self, predictions: torch.Tensor, gold_labels: torch.Tensor, mask: torch.Tensor | None = None
    ) -> None:
        """All three have one shape, and hold 0 or 1. Only the places in `mask` are scored."""
        outcomes = 2 * gold_labels.long() + predictions.long()
        scored = outcomes.flatten() if mask is None else outcomes[mask]
        self._device = scored.device
        self._counts += dist_reduce_sum(torch.bincount(scored, minlength=4)).cpu()

    def sum_over_workers(self) -> None:
        """Add up the counts that each worker took by itself."""
        self._counts = dist_reduce_sum(self._counts.to(self._device)).cpu()

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        result = scores.from_counts(*self._counts.tolist())
        if reset:
            self.reset()
        return result

    def reset(self) -> None:
        self._counts = torch.zeros_like(self._counts)

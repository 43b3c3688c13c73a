"""What every detector shares: the loss, the scores, and the form of a prediction."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, Vocabulary
from allennlp.models import Model

from metaphor_allennlp.models.metric import MetaphorScores

Metadata = list[dict[str, Any]]


def by_word(output: dict[str, Any]) -> dict[str, Any]:
    """Padded `scores` and `tags` to lists that run parallel to `words` and `offsets`."""
    metadata = output["metadata"]
    readable = {
        "words": [sentence.get("as_typed", sentence["words"]) for sentence in metadata],
        "offsets": [sentence["offsets"] for sentence in metadata],
    }
    for name in ("tags", "scores"):
        rows = zip(output[name].tolist(), readable["words"], strict=True)
        readable[name] = [row[: len(words)] for row, words in rows]
    return readable


class ReadsTrainingData:
    """A Model to which the `resumable` trainer gives the training data, beside its steps."""

    def read_training_data(self, loader: DataLoader) -> None:
        """Read the data once, before the first step."""
        raise NotImplementedError

    def fit_to_weights(self, loader: DataLoader) -> None:
        """Fit the parts that no step trains, after each epoch whose weights may be kept."""


class KeepsScores:
    """A Model whose scores the `resumable` trainer sums over the workers."""

    _scores: MetaphorScores


class _Detector(Model, KeepsScores):
    """A Model that scores words as metaphors, with a binary cross-entropy loss.

    A word is a metaphor if its score reaches `threshold`. In the loss, each metaphor counts
    `metaphor_weight` times.
    """

    def __init__(
        self, vocab: Vocabulary, threshold: float = 0.5, metaphor_weight: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not 0 < threshold < 1:
            raise ConfigurationError(f"threshold must be between 0 and 1, not {threshold}")
        self._threshold = threshold
        self._metaphor_weight = metaphor_weight
        self._scores = MetaphorScores()

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._scores.get_metric(reset)

    def _loss(
        self, logits: torch.Tensor, labels: torch.Tensor, weights: torch.Tensor
    ) -> torch.Tensor:
        losses = torch.nn.functional.binary_cross_entropy_with_logits(
            logits,
            labels.float(),
            weights,
            reduction="sum",
            pos_weight=logits.new_tensor(self._metaphor_weight),
        )
        return losses / weights.sum().clamp(min=1e-6)


class Tagger(_Detector):
    """Scores every word. Only annotated words are evaluated; the others train as literal with
    `unannotated_weight`, and 0 leaves them out of the loss."""

    default_predictor = "metaphor_tagger"

    def __init__(self, vocab: Vocabulary, unannotated_weight: float = 0.0, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self._unannotated_weight = unannotated_weight

    def _output(
        self,
        logits: torch.Tensor,
        mask: torch.Tensor,
        metadata: Metadata,
        tags: torch.Tensor | None,
        annotated: torch.Tensor | None,
    ) -> dict[str, Any]:
        """Turn (batch, words) logits into scores, tags and, where there are labels, a loss."""
        scores = logits.detach().sigmoid()
        predicted = (scores >= self._threshold).long()
        output = {"scores": scores, "tags": predicted, "metadata": metadata}
        if tags is not None and annotated is not None:
            weights = torch.where(annotated, 1.0, self._unannotated_weight) * mask
            output["loss"] = self._loss(logits, tags, weights)
            self._scores(predicted, tags, annotated)
        return output

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        return by_word(output_dict)


class Classifier(_Detector):
    """Scores one target word a sentence. In a prediction, the other words have 0."""

    default_predictor = "metaphor_classifier"

    def _output(
        self,
        logits: torch.Tensor,
        target_index: torch.Tensor,
        metadata: Metadata,
        label: torch.Tensor | None,
        weight: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """Turn (batch,) logits into scores, labels and a loss. `weight` scales a target's loss."""
        score = logits.detach().sigmoid()
        predicted = (score >= self._threshold).long()
        output = {
            "score": score,
            "label": predicted,
            "target_index": target_index,
            "metadata": metadata,
        }
        if label is not None:
            weight = torch.ones_like(logits) if weight is None else weight
            output["loss"] = self._loss(logits, label, weight) * weight.mean()
            self._scores(predicted, label)
        return output

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        metadata = output_dict["metadata"]
        longest = max(len(sentence["words"]) for sentence in metadata)
        at_target = torch.nn.functional.one_hot(output_dict["target_index"], longest)
        spread = {
            "scores": at_target * output_dict["score"].unsqueeze(1),
            "tags": at_target * output_dict["label"].unsqueeze(1),
        }
        target = {name: output_dict[name].tolist() for name in ("target_index", "label", "score")}
        return by_word({"metadata": metadata, **spread}) | target

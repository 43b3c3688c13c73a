"""Saves the labels that a run gives its test data, from the pass that scores that data."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from allennlp.models import Model

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation import predictions
from metaphor_allennlp.core.evaluation.gold import read_words
from metaphor_allennlp.core.evaluation.systems import PREDICTIONS
from metaphor_allennlp.models.base import KeepsScores


class LabelRecorder:
    """Keeps a model's labels as it is evaluated, so that they agree with the run's metrics."""

    def __init__(self) -> None:
        self._labels: dict[tuple[str, ...], dict[int, int]] = {}

    def evaluate(self, stock: Callable[..., Any], model: Model, *args: Any, **kwargs: Any) -> Any:
        with model.register_forward_hook(self._record):
            return stock(model, *args, **kwargs)

    def _record(self, model: Model, _inputs: Any, output: dict[str, Any]) -> None:
        if not isinstance(model, KeepsScores):
            return
        for row, metadata in enumerate(output.get("metadata", ())):
            labels = self._labels.setdefault(tuple(metadata["words"]), {})
            if "target_index" in output:
                labels[int(output["target_index"][row])] = int(output["label"][row])
            else:
                labels.update(enumerate(output["tags"][row].tolist()))

    def save(self, data: str, folder: Path) -> None:
        """Save nothing unless the model judged just the words that `score` would read."""
        if not self._labels:
            return
        try:
            words = read_words(data)
            labels = [self._labels[word.row.words][word.target.index] for word in words]
        except (MetaphorError, KeyError):  # The reader is a user's own, or leaves sentences out.
            return
        predictions.write_labels(folder / PREDICTIONS, words, labels)

"""Records how each epoch scores on extra data, without letting that steer training."""

from pathlib import Path
from typing import Any

from allennlp.common import Lazy
from allennlp.data import DataLoader, DatasetReader
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.util import evaluate

from metaphor_allennlp.core.storage import write_json
from metaphor_allennlp.training.trainer import averaged_weights

FILE_NAME = "epoch_scores.json"


@TrainerCallback.register("epoch_scores")
class EpochScores(TrainerCallback):
    """Writes a list with one entry an epoch to `epoch_scores.json` in the run folder."""

    def __init__(
        self,
        serialization_dir: str,
        dataset_reader: DatasetReader,
        data_loader: Lazy[DataLoader],
        data_path: str,
    ) -> None:
        super().__init__(serialization_dir)
        self._loader = data_loader.construct(reader=dataset_reader, data_path=data_path)
        self._scores: list[dict[str, Any]] = []

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        self._loader.index_with(trainer.model.vocab)

    def on_epoch(self, trainer: GradientDescentTrainer, epoch: int, **kwargs: Any) -> None:
        with averaged_weights(trainer):
            scores = evaluate(trainer.model, self._loader, trainer.cuda_device)
        self._scores.append({"epoch": epoch, **scores})
        write_json(Path(self.serialization_dir, FILE_NAME), self._scores)

    def state_dict(self) -> dict[str, Any]:
        return {"scores": self._scores}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._scores = state_dict["scores"]

"""AllenNLP's trainer, made to end with the same weights whether or not it was interrupted."""

import random
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, Trainer

from metaphor_allennlp.compat import scoped
from metaphor_allennlp.core.storage import written_whole
from metaphor_allennlp.models.base import KeepsScores, ReadsTrainingData


@contextmanager
def averaged_weights(trainer: GradientDescentTrainer) -> Iterator[None]:
    """Give the model the weights that validation sees: the moving average, if there is one."""
    average = trainer._moving_average
    if average is not None:
        average.assign_average_value()
    try:
        yield
    finally:
        if average is not None:
            average.restore()


@Trainer.register("resumable", constructor="from_partial_objects")
class ResumableTrainer(GradientDescentTrainer):
    """Trains as `gradient_descent` does, and ends with the same weights after an interruption.

    AllenNLP's checkpoints hold no random state, so the order of batches is seeded by the epoch, and
    dropout by the step.
    """

    def train(self) -> dict[str, Any]:
        self._seed = f"{torch.initial_seed()}/{self._rank}"
        if isinstance(self.model, ReadsTrainingData):
            self.model.read_training_data(self.data_loader)
        if self.cuda_device.type == "cpu":  # Else AllenNLP visits each word of a batch's metadata.
            self.data_loader.set_target_device(None)
        return super().train()

    def _train_epoch(self, epoch: int) -> dict[str, float]:
        random.seed(f"{self._seed}/{epoch}")
        self._seeded_step = -1
        with scoped.batches_ordered_by(random.Random(f"{self._seed}/{epoch}")):
            metrics = super()._train_epoch(epoch)
        steps = self._batches_in_epoch_completed
        skipped = self._start_after_batches_in_epoch_completed
        if epoch == self._start_after_epochs_completed:
            # AllenNLP's mean loss counts the steps that a recovered run skipped, as zeros.
            for name in metrics.keys() & {"loss", "reg_loss"}:
                metrics[name] *= steps / (steps - skipped)
        may_be_kept = self._validation_data_loader is not None or epoch + 1 == self._num_epochs
        if isinstance(self.model, ReadsTrainingData) and may_be_kept:
            self._pytorch_model.eval()
            self.model.fit_to_weights(self.data_loader)
        return metrics

    def batch_outputs(self, batch: dict[str, Any], for_training: bool) -> dict[str, torch.Tensor]:
        if for_training and self._seeded_step != self._total_batches_completed:
            self._seeded_step = self._total_batches_completed
            # torch.manual_seed takes milliseconds, as it records a traceback for each kind of GPU.
            generator = torch.default_generator if self.cuda_device.type == "cpu" else torch
            seed = random.Random(f"{self._seed}/{self._seeded_step}").getrandbits(63)
            generator.manual_seed(seed)
        return super().batch_outputs(batch, for_training)

    def _validation_loss(self, epoch: int) -> tuple[float, float | None, int]:
        """Validate so that each worker scores all of its share."""
        if not (self._distributed and isinstance(self.model, KeepsScores)):
            return super()._validation_loss(epoch)
        with scoped.validating_alone(self):
            losses = super()._validation_loss(epoch)
        self.model._scores.sum_over_workers()
        return losses

    def get_best_weights_path(self) -> str | None:
        """An interrupt can come after the file is named, and before it is written."""
        path = super().get_best_weights_path()
        return path if path and Path(path).exists() else None

    def _save_model_state(self, path: str) -> None:
        with written_whole(Path(path)) as partial, partial.open("wb") as file:
            torch.save(self.model.state_dict(), file)

    def _maybe_restore_checkpoint(self) -> None:
        folder = Path(self._serialization_dir)
        for model_state in folder.glob("model_state_*.th"):
            pair = (model_state, folder / model_state.name.replace("model", "training"))
            if not all(zipfile.is_zipfile(path) for path in pair):  # Killed while writing it.
                for path in pair:
                    path.unlink(missing_ok=True)
        averaged = self._moving_average and self._moving_average._parameters
        super()._maybe_restore_checkpoint()
        if averaged is not None:  # Restoring points the average at copies of the parameters.
            self._moving_average._parameters = averaged
        if self._start_after_epochs_completed == 0:
            return
        # An epoch's checkpoint is written before best.th, and names the one before it.
        self._best_model_filename = str(folder / "best.th")
        at_end_of_epoch = self._start_after_batches_in_epoch_completed == 0
        if at_end_of_epoch and self._metric_tracker.is_best_so_far() and self._primary:
            with averaged_weights(self):
                self._save_model_state(self._best_model_filename)
        if self._metric_tracker.should_stop_early():
            self._num_epochs = self._start_after_epochs_completed

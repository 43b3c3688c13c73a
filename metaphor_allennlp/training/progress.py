"""One progress bar for a whole run."""

import math
import sys
from pathlib import Path
from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from tqdm import tqdm


def progress_bar(description: str, **options: Any) -> tqdm:
    """Make a bar that is live in a terminal, and adds a line to a log every 30 seconds."""
    pace = {"leave": False} if sys.stderr.isatty() else {"mininterval": 30, "maxinterval": 60}
    return tqdm(desc=description, dynamic_ncols=True, smoothing=0.05, **pace, **options)


class Progress(TrainerCallback):
    """Shows one bar for all the steps of a run, with the last epoch's dev score."""

    def on_start(self, trainer: GradientDescentTrainer, is_primary: bool = True, **_: Any) -> None:
        try:
            steps = math.ceil(len(trainer.data_loader) / trainer._num_gradient_accumulation_steps)
        except TypeError:  # A loader that streams has no length.
            steps = 0
        done = trainer._start_after_epochs_completed * steps
        self._bar = progress_bar(
            Path(self.serialization_dir).name,
            total=trainer._num_epochs * steps or None,
            initial=done + trainer._start_after_batches_in_epoch_completed,
            unit="step",
            disable=not is_primary,
        )

    def on_batch(self, *args: Any, is_training: bool, **kwargs: Any) -> None:
        if is_training:
            self._bar.update()

    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: dict[str, Any], epoch: int, **_: Any
    ) -> None:
        shown = [f"epoch {epoch + 1}/{trainer._num_epochs}"]
        for _sign, name in trainer._metric_tracker.tracked_metrics:
            if f"validation_{name}" in metrics:
                shown.append(f"dev {name} {metrics[f'validation_{name}']:.3f}")
        self._bar.set_postfix_str(", ".join(shown), refresh=False)

    def on_end(self, *args: Any, **kwargs: Any) -> None:
        self._bar.close()

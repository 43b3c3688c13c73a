"""Says what training on a user's corrections did: to rows that were held out, and to them all."""

import random
from itertools import chain
from typing import Any

import torch
from allennlp.common.util import lazy_groups_of
from allennlp.data import Instance
from allennlp.training import GradientDescentTrainer, TrainerCallback

from metaphor_allennlp.core.evaluation.scores import from_counts

KEY = "corrections"  # In the run's metrics.


@TrainerCallback.register("corrections")
class Corrections(TrainerCallback):
    """Reports how many of a user's corrections stuck, and what they did to other rows.

    The labels of a share of the sentences are `held_out` for the first half of the epochs, and are
    scored then. They train with the rest after that, so that their corrections stick too.
    """

    def __init__(self, serialization_dir: str, held_out: float = 0.2) -> None:
        super().__init__(serialization_dir)
        self._share = held_out
        self._scores: dict[str, Any] = {}

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        self._all = list(trainer.data_loader.iter_instances())
        self._labelled = [instance["annotated"].tensor for instance in self._all]
        self._until = trainer._num_epochs // 2
        count = int(len(self._all) * self._share) if self._until else 0
        self._held = sorted(random.Random(0).sample(range(len(self._all)), count))
        if not self._scores:  # Else the run was recovered, and no longer has its first weights.
            self._scores = {"before": self._outcomes(trainer)}
        for place in self._held if "held_out" not in self._scores else ():
            self._all[place]["annotated"].tensor = torch.zeros_like(self._labelled[place])

    def on_epoch(self, trainer: GradientDescentTrainer, epoch: int, **kwargs: Any) -> None:
        if epoch + 1 == self._until:
            self._scores["held_out"] = self._outcomes(trainer, self._held)
            for place in self._held:
                self._all[place]["annotated"].tensor = self._labelled[place]

    def on_end(self, trainer: GradientDescentTrainer, metrics: Any = None, **kwargs: Any) -> None:
        if not metrics:  # Training was stopped.
            return
        before, after = self._scores["before"], self._outcomes(trainer)
        pairs = zip(chain(*before), chain(*after), strict=True)
        corrected = [later in (0, 3) for first, later in pairs if first in (1, 2)]
        found = {"count": len(corrected), "stuck": sum(corrected)}
        found_in = {"all": (before, after)}
        if self._scores.get("held_out"):
            found_in["held_out"] = [before[n] for n in self._held], self._scores["held_out"]
        metrics[KEY] = found | {
            name: {"before": _scored(first), "after": _scored(later)}
            for name, (first, later) in found_in.items()
        }

    def _outcomes(self, trainer: Any, places: list[int] | None = None) -> list[list[int]]:
        """For each sentence's labelled words, twice the label plus the model's mark."""
        chosen = list(range(len(self._all))) if places is None else places
        found = []
        for batch in lazy_groups_of(chosen, 32):
            bare = [Instance({k: self._all[n][k] for k in ("tokens", "metadata")}) for n in batch]
            for n, output in zip(
                batch, trainer.model.eval().forward_on_instances(bare), strict=True
            ):
                rows = zip(
                    self._all[n]["tags"].labels, output["tags"], self._labelled[n], strict=True
                )
                found.append([2 * label + mark for label, mark, labelled in rows if labelled])
        return found

    def state_dict(self) -> dict[str, Any]:
        return {"scores": self._scores}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._scores = state_dict["scores"]


def _scored(outcomes: list[list[int]]) -> dict[str, float]:
    flat = list(chain(*outcomes))
    return from_counts(*map(flat.count, range(4)))


def summary(found: dict[str, Any]) -> list[str]:
    lines = []
    for key, name in (("held_out", "Rows held out"), ("all", "All rows, once trained on")):
        if key in found:
            before, after = found[key]["before"], found[key]["after"]
            scores = (
                f"{k} {before[k]:.3f} before, {after[k]:.3f} after" for k in ("accuracy", "f1")
            )
            lines.append(f"{name} ({before['count']:,} words): {'; '.join(scores)}")
    return [*lines, f"{found['stuck']} of your {found['count']} corrections stuck."]

"""Times single training steps of a config."""

import statistics
import time

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
from allennlp.commands.train import TrainModel
from allennlp.common import Params

from metaphor_allennlp.experiments import configs


def build(name, folder, overrides=None):
    """The trainer of a shipped config, for the whole of VUA-18's training text."""
    config = configs.read_config(configs.SHIPPED / f"{name}.jsonnet", overrides or {})
    config["train_data_path"] = "vua18/train"
    config["dataset_reader"].pop("leave_out", None)
    unused = ("_seed", "validation_data_path", "test_data_path")
    params = Params({key: value for key, value in config.items() if not key.endswith(unused)})
    return TrainModel.from_params(params, serialization_dir=folder, local_rank=0).trainer


def sample(trainer, steps):
    """Batches spread evenly from the smallest to the largest, and how many an epoch has."""

    def size(batch):
        return len(batch["metadata"]) * max(len(each["words"]) for each in batch["metadata"])

    batches = sorted(trainer.data_loader, key=size)
    return [batches[int((n + 0.5) * len(batches) / steps)] for n in range(steps)], len(batches)


def seconds_a_step(trainer, batches):
    times = []
    start = time.perf_counter()
    for batch in batches:
        trainer.optimizer.zero_grad()
        trainer.model.train()(**batch)["loss"].backward()
        trainer.rescale_gradients()
        trainer.optimizer.step()
        times.append(time.perf_counter() - start)
        start += times[-1]
    return statistics.mean(times)

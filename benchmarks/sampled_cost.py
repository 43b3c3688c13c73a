"""Estimates what `embodiedbert_vua18_sampled` costs on a CPU, from a few dozen of its steps.

It reports processor time, so run it with OMP_NUM_THREADS=1. Other work on the machine then
matters little.
"""

import statistics
import tempfile
import time

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
import steps
import torch
from allennlp.commands.train import TrainModel
from allennlp.common import Params

from metaphor_allennlp.experiments import configs

STEPS = 30


def seconds_a_batch(work, batches):
    work(batches[0])  # The first call allocates the optimiser's state.
    times = []
    for batch in batches:
        start = time.process_time()
        work(batch)
        times.append(time.process_time() - start)
    return statistics.mean(times)


def main():
    config = configs.read_config(configs.SHIPPED / "embodiedbert_vua18_sampled.jsonnet")
    params = Params(
        {k: v for k, v in config.items() if not k.endswith(("_seed", "test_data_path"))}
    )
    torch.set_flush_denormal(True)
    with tempfile.TemporaryDirectory() as folder:
        trainer = TrainModel.from_params(params, serialization_dir=folder, local_rank=0).trainer

    def train(batch):
        trainer.optimizer.zero_grad()
        trainer.model.train()(**batch)["loss"].backward()
        trainer.optimizer.step()

    @torch.no_grad()
    def validate(batch):
        trainer.model.eval()(**batch)

    epochs = config["trainer"]["num_epochs"]
    for name, work, loader, count in (
        ("training", train, trainer.data_loader, STEPS),
        ("dev", validate, trainer._validation_data_loader, STEPS // 3),
    ):
        trainer.data_loader = loader
        batches, in_an_epoch = steps.sample(trainer, count)
        seconds = seconds_a_batch(work, batches)
        minutes = epochs * in_an_epoch * seconds / 60
        print(f"{name}: {epochs} x {in_an_epoch} batches of {seconds:.2f} s, {minutes:.0f} minutes")


if __name__ == "__main__":
    main()

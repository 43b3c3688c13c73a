"""Times our training beside the plain way to do the same, on VUA-18.

Usage: python benchmarks/training.py [--steps N]

Ours has its caches warm. The BiLSTM's epoch is timed whole; the others are N steps, multiplied up.
"""

import argparse
import math
import tempfile

from measuring import processor
from steps import build, sample, seconds_a_step

from metaphor_allennlp.detection.engines.encoder_files import encoder_folder
from metaphor_allennlp.experiments import configs

EMBEDDER = "model.text_field_embedder.token_embedders.bert"


def warm_step(trainer, steps):
    batches, count = sample(trainer, steps)
    seconds_a_step(trainer, batches)
    return seconds_a_step(trainer, batches), count


def bilstm(folder, steps):
    trainer = build("bilstm_ve", folder)
    seconds_a_step(trainer, trainer.data_loader)
    ours = seconds_a_step(trainer, trainer.data_loader) * len(trainer.data_loader)

    indexers = configs.read_config(configs.SHIPPED / "bilstm_ve.jsonnet")["dataset_reader"]
    name = str(encoder_folder(indexers["token_indexers"]["bert"]["model_name"]))
    part = {"type": "pretrained_transformer_mismatched", "model_name": name}
    stock_parts = {
        "dataset_reader.token_indexers.bert": part,
        EMBEDDER: part | {"train_parameters": False, "last_layer_only": False},
        "model.encoder": {"type": "lstm", "hidden_size": 100, "bidirectional": True},
    }
    trainer = build("bilstm_ve", folder, stock_parts)
    batches, count = sample(trainer, steps)
    seconds_a_step(trainer, batches[:1])
    stock = seconds_a_step(trainer, batches) * count
    print(f"a BiLSTM + VE epoch: {ours:.1f} s; stock {stock:.0f} s, {stock / ours:.0f} times ours")


def tagger(folder, steps):
    trainer = build("embodiedbert_tagger", folder)
    ours, count = warm_step(trainer, steps)
    size = math.ceil(sum(1 for _ in trainer.data_loader.iter_instances()) / count)
    plainly = {
        "model.encoder.precision": "float32",
        "data_loader": {"batch_size": size, "shuffle": True},
    }
    plain, _ = warm_step(build("embodiedbert_tagger", folder, plainly), steps)
    print(
        f"a tagger step of {size} sentences on average: {ours:.2f} s; in float32 and unsorted "
        f"{plain:.2f} s, {plain / ours:.1f} times ours"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5)
    steps = parser.parse_args().steps
    print(processor())
    with tempfile.TemporaryDirectory() as folder:
        bilstm(folder, steps)
        tagger(folder, steps)


if __name__ == "__main__":
    main()

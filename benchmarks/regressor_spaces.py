"""Scores each shipped set of regressors in each space, on the held-out words.

It also gives the values' spread between words, with vectors divided as the authors' code does.

Usage: python benchmarks/regressor_spaces.py
"""

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
import torch
from allennlp.common import Params
from allennlp.data import DataLoader, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.training.util import evaluate

from metaphor_allennlp.experiments import configs

CONFIGS = {"bert-layer0": "sensorimotor", "roberta-last": "sensorimotor_roberta"}
PADDED_LENGTH = 150


def score(regressors: str, space: str) -> dict[str, float]:
    path = configs.SHIPPED / f"{CONFIGS[space]}.jsonnet"
    params = Params(configs.read_config(path, {"model.projection.pretrained_file": regressors}))
    model = Model.from_params(params["model"], vocab=Vocabulary())
    reader = DatasetReader.from_params(params["dataset_reader"])
    loader = DataLoader.from_params(
        params["validation_data_loader"], reader=reader, data_path=params["test_data_path"]
    )
    loader.index_with(model.vocab)
    vectors = []
    hook = model.projection.register_forward_pre_hook(lambda _, given: vectors.append(given[0]))
    scores = evaluate(model, loader)
    hook.remove()
    for name, divisor in (("spread", 1), ("spread when divided", PADDED_LENGTH)):
        scores[name] = model.projection(torch.cat(vectors) / divisor).std(0).mean().item()
    return scores


if __name__ == "__main__":
    for regressors in CONFIGS:
        for space in CONFIGS:
            shown = ", ".join(
                f"{key} {value:.3f}" for key, value in score(regressors, space).items()
            )
            print(f"{regressors} on {space}: {shown}")

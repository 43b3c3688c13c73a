"""Scores each shipped set of regressors in each space, on the held-out words.

Usage: python benchmarks/regressor_spaces.py
"""

import metaphor_allennlp.plugin  # noqa: F401

# isort: split
from allennlp.common import Params
from allennlp.data import DataLoader, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.training.util import evaluate

from metaphor_allennlp.experiments import configs

CONFIGS = {"bert-layer0": "sensorimotor", "roberta-last": "sensorimotor_roberta"}


def score(regressors: str, space: str) -> dict[str, float]:
    path = configs.SHIPPED / f"{CONFIGS[space]}.jsonnet"
    params = Params(configs.read_config(path, {"model.projection.pretrained_file": regressors}))
    model = Model.from_params(params["model"], vocab=Vocabulary())
    reader = DatasetReader.from_params(params["dataset_reader"])
    loader = DataLoader.from_params(
        params["validation_data_loader"], reader=reader, data_path=params["test_data_path"]
    )
    loader.index_with(model.vocab)
    return evaluate(model, loader)


if __name__ == "__main__":
    for regressors in CONFIGS:
        for space in CONFIGS:
            shown = ", ".join(
                f"{key} {value:.3f}" for key, value in score(regressors, space).items()
            )
            print(f"{regressors} on {space}: {shown}")

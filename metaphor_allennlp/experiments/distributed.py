"""AllenNLP's training over several processes, for a config with a `distributed` section."""

from pathlib import Path
from typing import Any

from allennlp.commands import train as stock
from allennlp.common import Params
from allennlp.data import DataLoader
from allennlp.models import load_archive
from allennlp.training import util

from metaphor_allennlp.compat import scoped
from metaphor_allennlp.core.storage import read_json, write_json


def train_model(params: Params, folder: Path, **options: Any) -> None:
    """Train on several workers, and then score all the test data here, as AllenNLP does not."""
    config = params.duplicate()
    if not (folder / "vocabulary").exists():  # AllenNLP expects one when it is told to recover.
        util.make_vocab_from_params(params.duplicate(), folder)
    with scoped.workers_without_test_data():
        stock.train_model(params, folder, **options)
    test = config.get("test_data_path", None)
    if test and config.get("evaluate_on_test", False) and not options.get("dry_run"):
        archive = load_archive(folder)
        loader = DataLoader.from_params(
            config.get("validation_data_loader", None) or config["data_loader"],
            reader=archive.validation_dataset_reader,
            data_path=test,
        )
        loader.index_with(archive.model.vocab)
        found = {f"test_{k}": value for k, value in util.evaluate(archive.model, loader).items()}
        write_json(folder / "metrics.json", read_json(folder / "metrics.json") | found)

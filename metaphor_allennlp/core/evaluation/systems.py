"""Finds a system's predictions, given a file, a run, a cross-validation or a folder of those."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from metaphor_allennlp.core.corpora.named import TEST_FOLDS
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.gold import Word
from metaphor_allennlp.core.evaluation.predictions import Predictions, read_predictions
from metaphor_allennlp.core.storage import check_format, read_json

PREDICTIONS = "predictions.csv"  # In a run folder or a cross-validation.
SWEEP = "sweep.json"  # In a sweep's folder.


@dataclass(frozen=True)
class Seed:
    """One file of predictions. A run also knows the data that it was tested and trained on."""

    path: Path
    test: str | None = None
    train: str | None = None

    @property
    def files(self) -> list[Path]:
        """What no output may replace."""
        names = ("metrics.json", "config.json", "plan.json", "model.tar.gz") if self.test else ()
        return [self.path, *(self.path.with_name(name) for name in names)]

    def read(self, words: Sequence[Word]) -> Predictions:
        try:
            return read_predictions(self.path, words)
        except MetaphorError as error:
            if self.test is None:
                raise
            raise MetaphorError(
                f"{error}. These are predictions for {self.test}; for other data, "
                "save some with `allennlp evaluate RUN DATA --predictions-output-file FILE`"
            ) from error


def seeds_of(path: Path) -> list[Seed]:
    """List the predictions at `path`: one file, or one for each seed or repeat."""
    if not path.is_dir():
        return [Seed(path)]
    if (path / SWEEP).exists():
        raise MetaphorError(
            f"{path}: is a sweep; give it to `compare` alone, or give one of its trials"
        )
    if (path / "config.json").exists() or (path / "plan.json").exists():
        return [_of_run(path)]
    members = sorted(path.glob("repeat*/")) if (path / "metrics.json").exists() else []
    members = members or [each for each in sorted(path.iterdir()) if not each.name.startswith(".")]
    if not members:
        raise MetaphorError(f"{path}: this folder holds no predictions")
    return [_of_run(each) if each.is_dir() else Seed(each) for each in members]


def test_data(seeds: Sequence[Seed]) -> str:
    """Name the data on which all the runs among `seeds` were tested."""
    named = list(dict.fromkeys(seed.test for seed in seeds if seed.test))
    if not named:
        raise MetaphorError(f"{seeds[0].path}: name the labelled data to score this against")
    if len(named) > 1:
        raise MetaphorError(
            f"the runs were tested on different data, {named[0]} and {named[1]}; "
            "if those hold the same sentences, name one as the data"
        )
    return named[0]


def _of_run(folder: Path) -> Seed:
    metrics = read_json(folder / "metrics.json") if (folder / "metrics.json").exists() else {}
    if "format_version" not in metrics:
        raise MetaphorError(f"{folder}: is not a finished run or cross-validation")
    if not (folder / PREDICTIONS).exists():
        raise MetaphorError(
            f"{folder}: holds no test predictions; save some with "
            "`allennlp evaluate RUN DATA --predictions-output-file FILE`"
        )
    data = metrics["data"]
    if metrics["format"] == "model":
        check_format(metrics, "model", folder)
        return Seed(folder / PREDICTIONS, data.get("test"), data.get("train"))
    check_format(metrics, "cross-validation", folder)
    # Gao's folds leave a few rows out.
    return Seed(
        folder / PREDICTIONS, f"{data}/{TEST_FOLDS}" if metrics["scheme"] == "gao" else data
    )

"""The runs that a table needs, and the small files that keep what each of them scored."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metaphor_allennlp import model_files
from metaphor_allennlp.errors import MetaphorError
from metaphor_allennlp.evaluation.gold import Word
from metaphor_allennlp.evaluation.predictions import read_labels
from metaphor_allennlp.storage import check_format, read_json

FORMAT = "result"


@dataclass(frozen=True)
class Run:
    """One system: a `config` to train once for each seed, or else a shipped `model`.

    `folds` holds the options of a cross-validation, and `minutes` is the cost of one seed.
    `probes` are sentences, each with a `target`, for which the whole prediction is kept.
    """

    name: str
    minutes: float
    config: dict[str, Any] | None = None
    model: str | None = None
    seeds: list[int] = field(default_factory=lambda: [13])
    score_on: list[str] = field(default_factory=list)
    folds: dict[str, Any] | None = None
    probes: list[dict[str, str]] = field(default_factory=list)

    @property
    def recipe(self) -> dict[str, Any]:
        """What decides the result, the seed aside."""
        if self.model is None:
            return {"config": self.config, "folds": self.folds}
        digest = model_files.digest(self.model)
        return {"model": self.model, "sha256": digest}


@dataclass(frozen=True)
class Results:
    folder: Path

    def path(self, run: Run, seed: int) -> Path:
        return self.folder / run.name / f"seed{seed}.json"

    def labels_path(self, run: Run, seed: int, data: str) -> Path:
        """A folder holds one system's seeds, which is what `allennlp compare` takes."""
        return self.folder / run.name / data.replace("/", "-") / f"seed{seed}.csv.gz"

    def find(self, run: Run) -> dict[int, dict[str, Any]]:
        """The result of each seed that has been run."""
        found = {}
        for seed in run.seeds:
            if (path := self.path(run, seed)).exists():
                found[seed] = read_json(path)
                check_format(found[seed], FORMAT, path)
                if any(found[seed].get(key) != value for key, value in run.recipe.items()):
                    raise MetaphorError(
                        f"{path}: comes from another config or model than today's {run.name}; "
                        "delete it, or choose another folder with --results"
                    )
        return found

    def labels(self, run: Run, data: str, words: list[Word]) -> list[list[int]]:
        return [read_labels(self.labels_path(run, seed, data), words) for seed in self.find(run)]

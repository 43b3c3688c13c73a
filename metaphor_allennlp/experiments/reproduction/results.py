"""The runs that a table needs, and the small files that keep what each of them scored."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.evaluation.gold import Word
from metaphor_allennlp.core.evaluation.predictions import read_labels
from metaphor_allennlp.core.storage import check_format, read_json
from metaphor_allennlp.detection.engines import model_files, packed
from metaphor_allennlp.experiments import configs

FORMAT = "result"
PUBLISHED = configs.SHIPPED.parent / "results"  # In the package, or in the checkout.


@dataclass(frozen=True)
class Run:
    """One system of a `table`: a `config` to train once for each seed, or else a shipped `model`.

    `folds` holds the options of a cross-validation, and `minutes` is the cost of one seed.
    `probes` are sentences, each with a `target`, for which the whole prediction is kept.
    `carry` maps more data to score to the data whose marks it takes. `threshold_on` is the dev data
    on which the decision threshold is chosen; without it, the model keeps its own.

    `heads` maps data to the head that judges it, if that is not the model's own score, and
    `baselines` maps it to the training data of its majority baseline. `values` maps each value to
    score, such as `novelty`, to its data.
    """

    name: str
    table: str
    minutes: float
    config: dict[str, Any] | None = None
    model: str | None = None
    seeds: list[int] = field(default_factory=lambda: [13])
    score_on: list[str] = field(default_factory=list)
    folds: dict[str, Any] | None = None
    probes: list[dict[str, str]] = field(default_factory=list)
    carry: dict[str, str] = field(default_factory=dict)
    threshold_on: str | None = None
    heads: dict[str, str] = field(default_factory=dict)
    baselines: dict[str, str] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)

    @cached_property
    def recipe(self) -> dict[str, Any]:
        """What decides the model, the seed aside."""
        if self.model is None:
            return {"config_sha256": _config_digest(self.config), "folds": self.folds}
        digest = packed.checksum if model_files.is_packed(self.model) else model_files.digest
        return {"model": self.model, "sha256": digest(self.model)}

    def is_scored_in(self, result: dict[str, Any]) -> bool:
        return self.is_predicted_in(result) and self.carry.keys() <= result["scores"].keys()

    def is_predicted_in(self, result: dict[str, Any]) -> bool:
        """Whether the result has every data set and probe for which the model itself is needed."""
        probed = [(each["sentence"], each["target"]) for each in result.get("probes", [])]
        asked = [(each["sentence"], each["target"]) for each in self.probes]
        scored = set(self.score_on) <= result["scores"].keys()
        valued = self.values.keys() <= result.get("values", {}).keys()
        return scored and valued and asked in ([], probed)


def _config_digest(config: Any) -> str:
    return hashlib.sha256(json.dumps(config, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class Results:
    """The results in `folder`. Those in `published` stand in for seeds that it lacks."""

    folder: Path
    published: Path | None = None

    def path(self, run: Run, seed: int) -> Path:
        return self.folder / run.name / f"seed{seed}.json"

    def labels_path(self, run: Run, seed: int, data: str) -> Path:
        """A folder holds one system's seeds, which is what `allennlp compare` takes."""
        return self.folder / run.name / data.replace("/", "-") / f"seed{seed}.csv.gz"

    def stored(self, run: Run, seed: int) -> dict[str, Any] | None:
        if not (path := self.path(run, seed)).exists():
            return None
        result = read_json(path)
        check_format(result, FORMAT, path)
        if "config" in result:  # Version 1 held the config itself.
            result["config_sha256"] = _config_digest(result.pop("config"))
        if any(result.get(key) != value for key, value in run.recipe.items()):
            raise MetaphorError(
                f"{path}: comes from another config or model than today's {run.name}; "
                "delete it, or choose another folder with --results"
            )
        return result

    def find(self, run: Run) -> dict[int, dict[str, Any]]:
        """The result of each seed that has been run, and scored on all that the run asks for."""
        found = {seed: self._holding(run, seed).stored(run, seed) for seed in run.seeds}
        return {seed: each for seed, each in found.items() if each and run.is_scored_in(each)}

    def labels(self, run: Run, data: str, words: list[Word]) -> list[list[int]]:
        paths = (self._holding(run, seed).labels_path(run, seed, data) for seed in self.find(run))
        return [read_labels(path, words) for path in paths]

    def _holding(self, run: Run, seed: int) -> "Results":
        if self.published is None or self.path(run, seed).exists():
            return self
        try:
            is_published = Results(self.published).stored(run, seed) is not None
        except MetaphorError:  # The user's own run shares a name with one of ours.
            return self
        return Results(self.published) if is_published else self

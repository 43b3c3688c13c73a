"""Cross-validations and sweeps."""

import csv
import json
from pathlib import Path

import pytest
import tiny

from metaphor_allennlp.core.corpora import folds
from metaphor_allennlp.core.storage import read_json
from metaphor_allennlp.experiments import rate_plot, runs

RATE = "trainer.optimizer.lr"


@pytest.fixture
def config(bert, tmp_path):
    return tiny.write_config(tmp_path, "bilstm_bert", bert)


@pytest.fixture
def four_folds(monkeypatch):
    monkeypatch.setattr(folds, "FOLD_COUNT", 4)


@pytest.mark.parametrize("name", ["bilstm_bert", "classifier_ve"])
def test_the_folds_predictions_score_as_the_folds_did(allennlp, bert, tmp_path, name, four_folds):
    config = tiny.write_config(tmp_path, name, bert)
    assert allennlp("cross-validate", config, "-s", "cv", "--data", "sample")[0] == 0
    allennlp("score", "cv", "--output-file", "scores.json")
    metrics, pooled = read_json(Path("cv/metrics.json")), read_json(Path("scores.json"))
    assert pooled["accuracy"] == pytest.approx(metrics["accuracy"])
    assert sum(part["count"] for part in metrics["by_seen"].values()) == pooled["count"] == 400
    allennlp("score", "sample/fold3/test", "cv/fold3/predictions.csv", "--output-file", "3.json")
    assert read_json(Path("3.json"))["accuracy"] == metrics["folds"][3]["accuracy"]


def test_repeated_lemma_folds_test_only_unseen_verbs(allennlp, config, four_folds):
    rows = [f"verb{n % 10},It verb{n % 10} {n},1,{n // 10}" for n in range(20)]
    Path("mine.csv").write_text("\n".join(["lemma,sentence,target_index,label", *rows]))
    arguments = ("cross-validate", config, "-s", "cv", "--data", "mine.csv", "--folds", "lemma")
    assert allennlp(*arguments, "--repeats", 2)[0] == 0
    metrics = read_json(Path("cv/metrics.json"))
    plans = [read_json(Path(f"cv/repeat{seed}/plan.json"))["rows"] for seed in (0, 1)]
    f1s = [read_json(Path(f"cv/repeat{seed}/metrics.json"))["f1"] for seed in (0, 1)]
    assert plans[0] != plans[1]
    assert (metrics["f1"], metrics["f1_lowest"]) == pytest.approx((sum(f1s) / 2, min(f1s)))
    assert [list(repeat["by_seen"]) for repeat in metrics["repeats"]] == [["unseen"]] * 2
    assert "is not empty" in allennlp(*arguments)[2]
    assert allennlp("compare", "cv", "cv/repeat0", "--output-file", "compared.json")[0] == 0
    assert len(read_json(Path("compared.json"))["a"]["f1_by_seed"]) == 2
    assert allennlp("score", "cv/repeat0/fold1")[0] == 0


def test_a_sweep_goes_past_a_failure_and_never_repeats_a_trial(allennlp, config, monkeypatch):
    def sweep(rates):
        grid = json.dumps({RATE: rates})
        return allennlp("sweep", config, "-s", "sweep", "--grid", grid, "--seeds", 1, 2)

    status, _, errors = sweep(["=1+1", 0.01])
    assert status == 1 and "2 of 4 trials failed" in errors
    with open("sweep/table.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row[RATE], row["seed"], bool(row["error"])) for row in rows] == [
        ("'=1+1", "1", True),
        ("'=1+1", "2", True),
        ("0.01", "1", False),
        ("0.01", "2", False),
    ]
    metrics = read_json(Path("sweep", rows[-1]["folder"], "metrics.json"))
    assert float(rows[-1]["test_f1"]) == metrics["test_f1"]

    trained, train_model = [], runs.stock.train_model

    def record(params, *arguments, **options):
        trained.append(params["trainer"]["optimizer"]["lr"])
        train_model(params, *arguments, **options)

    monkeypatch.setattr(runs.stock, "train_model", record)
    assert sweep([0.01, 0.1])[0] == 0
    assert trained == [0.1, 0.1]
    assert Path("sweep/rates.png").read_bytes().startswith(b"\x89PNG")


def test_a_sweep_refuses_what_it_cannot_use(allennlp, config):
    assert "needs a list" in allennlp("sweep", config, "-s", "s", "--grid", f'{{"{RATE}": 1}}')[2]
    assert "is not empty" in allennlp("sweep", config, "-s", ".")[2]


def test_a_rate_with_two_seeds_counts_once_in_the_moving_average():
    points = [(4, 30), (1, 0), (2, 10), (2, 20), (8, 45)]
    assert rate_plot.moving_average(points) == [(1, 7.5), (2, 15), (4, 30), (8, 37.5)]

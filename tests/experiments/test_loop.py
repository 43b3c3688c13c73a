"""A researcher's loop outside the checkout: data out, two runs, a language model, a comparison."""

import csv
import json
import shutil
from pathlib import Path

import pytest
import tiny

from metaphor_allennlp.core.storage import read_json

LEARNING = {"trainer.moving_average": None, "trainer.validation_metric": "-loss"}
LEARNING["trainer.optimizer"] = {"type": "fused_adamw", "lr": 0.02}


def test_from_exported_data_to_a_comparison(allennlp, bert, tmp_path):
    def result(*arguments):
        status, _, errors = allennlp(*arguments, "--output-file", "out.json")
        assert status == 0, errors
        return read_json(Path("out.json"))

    # A tiny encoder does not generalise, and would give unseen test words all one label.
    for name in ("train.csv", "test.jsonl"):
        allennlp("data", "export", "sample/test", "--output-file", name)
    paths = ["--set=train_data_path=train.csv", "--set=validation_data_path=train.csv"]
    paths += ["--set", "test_data_path=test.jsonl"]
    f1s = {}
    for name in ("bilstm_ve", "classifier_ve"):
        config = tiny.write_config(tmp_path, name, bert, **LEARNING)
        assert allennlp("train", config, *paths, "--set", "trainer.num_epochs=8")[0] == 0
        f1s[name] = read_json(Path("runs", name, "metrics.json"))["test_f1"]
        scores = result("score", f"runs/{name}")
        assert scores["f1"] == f1s[name] and scores["train"] == "train.csv"
        assert scores["accuracy"] > 0.5  # Half of the words are metaphors.
        allennlp("evaluate", f"runs/{name}", "test.jsonl", "--predictions-output-file", "lines")
        assert result("score", "test.jsonl", "lines")["f1"] == f1s[name]

    with open("runs/bilstm_ve/curves.csv", encoding="utf-8-sig") as file:
        epochs = list(csv.DictReader(file))
    last = read_json(Path("runs/bilstm_ve/metrics_epoch_1.json"))
    assert [row["epoch"] for row in epochs] == list("12345678")
    assert float(epochs[1]["validation_loss"]) == last["validation_loss"]
    assert Path("runs/bilstm_ve/curves.png").read_bytes().startswith(b"\x89PNG")

    with open("answers.txt", "w") as answers:
        for record in map(json.loads, Path("test.jsonl").read_text().splitlines()):
            pairs = zip(record["words"], record["labels"], strict=True)
            print(*(f"<m>{w}</m>" if label else w for w, label in pairs if w != "."), file=answers)
    assert result("score", "test.jsonl", "answers.txt")["f1"] == 1

    found = result("compare", "runs/bilstm_ve", "runs/classifier_ve")
    assert found["difference"] == pytest.approx(f1s["classifier_ve"] - f1s["bilstm_ve"])
    found = result("compare", "runs", "answers.txt")  # A folder of runs is a system's seeds.
    assert (found["a"]["f1_by_seed"], found["b"]["f1"]) == (list(f1s.values()), 1)

    assert "predictions for test.jsonl" in allennlp("score", "sample/dev", "runs/bilstm_ve")[2]
    kept = ("score", "runs/bilstm_ve", "--output-file", "runs/bilstm_ve/metrics.json")
    assert "among the inputs" in allennlp(*kept)[2]
    shutil.move("runs/bilstm_ve/predictions.csv", "moved.csv")
    assert "holds no test predictions" in allennlp("score", "runs/bilstm_ve")[2]
    assert "name the labelled data" in allennlp("score", "moved.csv")[2]

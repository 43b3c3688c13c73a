"""Models saved as one safetensors file, and training that goes on from one."""

import json
from pathlib import Path

import pytest
import tiny
import torch
from tiny import VERBS

import metaphor_allennlp
from metaphor_allennlp.core.lexicons import regressor_weights
from metaphor_allennlp.detection import loading
from metaphor_allennlp.detection.engines import model_files, packed
from metaphor_allennlp.detection.engines.fast import calibration
from metaphor_allennlp.detection.engines.head_decoding import sigmoid

TEXT = "Her words cut him deeply."


def scores(model):
    return metaphor_allennlp.load(model)(TEXT)[0].scores


@pytest.fixture
def exported(allennlp, tagger):
    assert allennlp("export-model", tagger)[0] == 0
    return Path("model.safetensors")


def test_an_exported_model_scores_as_its_run_does(allennlp, tagger, exported):
    assert scores(exported) == pytest.approx(scores(tagger), abs=1e-3)
    assert json.loads(allennlp("evaluate", exported, VERBS)[1])["count"] == 12


def test_only_shipped_regressors_are_stored_by_name(tmp_path):
    weights = {f"head.{k}": a for k, a in regressor_weights.load("roberta-last").items()}
    path = tmp_path / "model.safetensors"
    packed.save(packed.PackedModel({}, weights), path)
    assert path.stat().st_size < 1000
    torch.testing.assert_close(packed.load(path).weights, weights)
    weights["head.mean"] += 1
    packed.save(packed.PackedModel({}, weights), path)
    assert path.stat().st_size > 1_000_000


def test_an_exported_model_holds_its_ranges(exported, empty_cache, monkeypatch):
    assert len(packed.load(exported).ranges) == 2 * 4  # Layers, and inputs a layer.
    monkeypatch.delattr(calibration, "measure")
    assert len(scores(exported)) == 6


def test_an_exported_model_holds_its_float32_outputs(exported):
    check = packed.load(exported).check
    exact = loading.LoadedModel(loading.Source(exported, precision="float32"))
    found = [score for each in exact(check.sentences, False) for score in each["scores"]]
    assert found == pytest.approx(sigmoid(check.outputs["logits"][:, 0].astype(float)), abs=1e-3)


def test_exporting_again_keeps_the_checksum(allennlp, exported):
    assert "is among the inputs" in allennlp("export-model", exported)[2]
    assert allennlp("export-model", exported, "--output-file", "again.safetensors")[0] == 0
    assert packed.checksum("again.safetensors") == model_files.digest(exported)


def test_a_cut_file_is_refused(allennlp, exported):
    exported.write_bytes(exported.read_bytes()[:-100])
    status, _, errors = allennlp("evaluate", exported, VERBS)
    assert status == 1 and "model.safetensors: not a file from" in errors


def test_training_goes_on_from_a_file_with_no_dev_set(allennlp, roberta, exported):
    before = scores(exported)
    settings = {"validation_data_path": None, "test_data_path": None}
    for folder, rate in (("still", 0), ("moved", 0.01)):
        config = tiny.config("continue_base", roberta, **settings, **{"trainer.num_epochs": 3})
        config["model"]["pretrained_file"] = str(exported)
        config["trainer"]["optimizer"]["lr"] = rate
        Path("mine.json").write_text(json.dumps(config))
        assert allennlp("train", "mine.json", "-s", folder)[0] == 0
    assert json.loads(Path("moved/metrics.json").read_text())["data"] == {"train": str(VERBS)}

    config["model"]["head"]["hidden_dim"] = 3
    config["model"]["shape_from_file"] = False
    Path("mine.json").write_text(json.dumps(config))
    assert "do not fit this model" in allennlp("train", "mine.json")[2]

    exported.unlink()
    assert scores("still") == pytest.approx(before, abs=1e-5)
    assert scores("moved") != pytest.approx(before, abs=1e-2)


def test_an_exported_model_holds_no_path_of_its_author(exported, roberta):
    assert str(Path(roberta).parent).encode() not in exported.read_bytes()

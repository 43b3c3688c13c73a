"""Files that a release wrote must keep opening, and keep their meaning."""

import hashlib
import json
import shutil
import tarfile
from pathlib import Path

import pytest
import torch
from tiny import FIXTURES, VERBS, WIDTH

import metaphor_allennlp
from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core import storage
from metaphor_allennlp.core.lexicons import regressor_weights
from metaphor_allennlp.core.lexicons.visibility import VisibilityTable
from metaphor_allennlp.detection.engines.fast import build_cache
from metaphor_allennlp.modules.projection import Projection

RELEASED = FIXTURES / "released" / "v1"
MODELS = sorted(path.stem for path in RELEASED.glob("*.jsonl") if path.stem != "input")


@pytest.fixture(autouse=True)
def released_files(tmp_path, monkeypatch):
    """The archives name their encoder by its place in the working folder."""
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with tarfile.open("cv.tar.gz") as archive:
        archive.extractall(filter="data")


def assert_holds(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old, abs=1e-3) if isinstance(old, float) else old)


@pytest.mark.parametrize("name", MODELS)
def test_an_archive_gives_its_stored_predictions(allennlp, name):
    status, output, _ = allennlp("predict", f"{name}.tar.gz", "input.jsonl")
    assert status == 0
    assert_holds(json.loads(output), json.loads(Path(f"{name}.jsonl").read_text()))


def test_a_packed_model_gives_the_predictions_of_its_archive(allennlp):
    stored = json.loads(Path("embodiedbert_tagger_lora.jsonl").read_text())
    output = allennlp("predict", "embodiedbert_tagger_lora.safetensors", "input.jsonl")[1]
    assert_holds(json.loads(output), stored)


@pytest.mark.parametrize(
    ("name", "digest"), [("bert-layer0", "2e0318325c5a0699"), ("roberta-last", "1943df90458df009")]
)
def test_regressors_that_packed_models_name_never_change(name, digest):
    content = (storage.RESOURCES / f"regressors-{name}.npz").read_bytes()
    assert hashlib.sha256(content).hexdigest().startswith(digest)


def test_a_run_folder_gives_its_stored_scores(allennlp):
    stored = storage.read_json(Path("cv/fold0/metrics.json"))
    status, output, _ = allennlp("evaluate", "cv/fold0", "sample/fold0/test")
    assert status == 0
    assert_holds(json.loads(output), {key: stored[f"test_{key}"] for key in ("loss", "count")})


def test_a_cross_validation_resumes(allennlp):
    stored = storage.read_json(Path("cv/metrics.json"))
    Path("cv/metrics.json").unlink()
    Path("config.json").write_text(json.dumps(storage.read_json(Path("cv/plan.json"))["config"]))
    assert allennlp("cross-validate", "config.json", "-s", "cv")[0] == 0
    assert_holds(storage.read_json(Path("cv/metrics.json")), stored)


def test_a_visibility_table():
    table = VisibilityTable.load(Path("visibility.tsv"))
    assert (table.visual, table.brown) == ({"kettle": 3, "milk": 1}, {"anger": 2, "milk": 4})
    assert table.stop_words == {"the"}


def test_regressors():
    values = Projection(WIDTH, [4, 4], "regressors.npz")(torch.ones(WIDTH))
    assert values[:3].tolist() == pytest.approx([0.395, 0.1003, -0.2543], abs=1e-4)


def test_a_later_version_is_refused(allennlp, monkeypatch):
    for kind in storage.FORMAT_VERSIONS:
        monkeypatch.setitem(storage.FORMAT_VERSIONS, kind, 0)
    Path("config.json").write_text(json.dumps(storage.read_json(Path("cv/plan.json"))["config"]))
    for arguments in (
        ("evaluate", "cv/fold0", VERBS),
        ("predict", "embodiedbert.tar.gz", "input.jsonl"),
        ("predict", "embodiedbert_tagger_lora.safetensors", "input.jsonl"),
        ("cross-validate", "config.json", "-s", "cv"),
    ):
        assert "upgrade metaphor-allennlp" in allennlp(*arguments)[2]
    with pytest.raises(MetaphorError, match="upgrade metaphor-allennlp"):
        VisibilityTable.load(Path("visibility.tsv"))
    with pytest.raises(MetaphorError, match="upgrade metaphor-allennlp"):
        regressor_weights.load("regressors.npz")


def test_a_packed_model_with_no_ranges_takes_the_fast_path():
    stored = json.loads(Path("embodiedbert_tagger_lora.jsonl").read_text())
    detector = metaphor_allennlp.load("embodiedbert_tagger_lora.safetensors", pretokenized=True)
    assert build_cache.Build("embodiedbert_tagger_lora.safetensors").entry().exists()
    found = [word.score for word in detector(" ".join(stored["words"]))[0].records]
    expected = [
        score if word[0].isalnum() else None
        for word, score in zip(stored["words"], stored["scores"], strict=True)
    ]
    assert any(expected) and found == pytest.approx(expected, abs=0.01)


def test_a_result_that_holds_its_config(allennlp):
    Path("results/regressors").mkdir(parents=True)
    shutil.copy("result.json", "results/regressors/seed13.json")
    assert "| BERT, layer 0 | 1 | 0.764 |" in allennlp("reproduce", "regressors", "--only")[1]

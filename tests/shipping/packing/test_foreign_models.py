"""A model from someone else is data: opening it runs nothing, fetches nothing and fills no disk."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest
import tiny
import torch
from tiny import FIXTURES, VERBS

from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.shipping.packing import untrusted


@pytest.fixture
def altered(tagger, tmp_path):
    """Copies the tiny tagger's run folder, with changes to its config."""

    def copy(**overrides):
        folder = shutil.copytree(tagger, tmp_path / "foreign")
        config = configs.with_overrides(configs.read_config(folder / "config.json"), overrides)
        (folder / "config.json").write_text(json.dumps(config))
        return folder

    return copy


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("model.head.activation", {"type": "os.mkdir", "path": "ran"}, "would import os.mkdir"),
        ("model.head.activation", "intruder.Part", "would import intruder.Part"),
        ("dataset_reader.type", "intruder.Part", "would import intruder.Part"),
        ("vocabulary", {"type": "intruder.Part"}, "would import intruder.Part"),
        ("model.encoder.weight_file", "file:///weights", "would fetch file:///weights"),
        ("model.encoder", {"_pretrained": {"archive_file": "other"}}, "another archive"),
        ("model.encoder.transformer_kwargs", {"trust_remote_code": True}, "trust_remote_code"),
    ],
)
def test_a_config_that_reaches_outside(allennlp, altered, tmp_path, monkeypatch, key, value, cause):
    Path("intruder.py").write_text("import os\nos.mkdir('ran')\n")
    monkeypatch.syspath_prepend(tmp_path)
    model = altered(**{key: value})
    for command in (("evaluate", model, VERBS), ("detect", VERBS, "--model", model)):
        status, _, errors = allennlp(*command)
        assert status == 1 and "refused" in errors and cause in errors
    assert not Path("ran").exists()


def test_a_class_that_the_user_has_imported_may_be_named_by_its_path(allennlp, altered):
    model = altered(**{"dataset_reader.type": "metaphor_allennlp.shipping.mixture.MixtureReader"})
    assert allennlp("evaluate", model, VERBS)[0] == 0


def test_a_trusted_model_may_name_any_class(allennlp, altered, monkeypatch):
    model = altered(**{"model.head.activation": "torch.nn.GELU"})
    assert "refused" in allennlp("evaluate", model, VERBS)[2]
    monkeypatch.setenv("METAPHOR_TRUST_MODELS", "1")
    assert allennlp("evaluate", model, VERBS)[0] == 0


def test_weights_that_are_a_program(allennlp, altered):
    class Program:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    model = altered()
    torch.save({"weight": Program()}, model / "best.th")
    assert "its weights would call" in allennlp("evaluate", model, VERBS)[2]
    assert not Path("ran").exists()
    (model / "best.th").write_bytes((model / "best.th").read_bytes()[:100])
    assert "missing or damaged" in allennlp("evaluate", model, VERBS)[2]


def test_an_oversized_archive_is_refused_from_its_header(allennlp):
    member = tarfile.TarInfo("weights.th")
    member.size = untrusted.MAX_GIGABYTES * 10**9 + 1
    Path("huge.tar").write_bytes(member.tobuf())
    assert "holds over 8 GB" in allennlp("evaluate", "huge.tar", VERBS)[2]


def test_a_python_without_tar_filters_is_refused_before_any_work(allennlp, tagger, monkeypatch):
    monkeypatch.delattr(tarfile, "data_filter")
    assert "Python 3.11.4" in allennlp("evaluate", tagger / "model.tar.gz", VERBS)[2]
    assert "Python 3.11.4" in allennlp("train", tagger / "config.json", "-s", "run")[2]
    assert not Path("run").exists()


def test_an_archive_needs_no_file_of_regressors(allennlp, roberta, tmp_path):
    shutil.copy(FIXTURES / "released" / "v1" / "regressors.npz", "mine.npz")
    config = tiny.config("embodiedbert_tagger", roberta)
    projection = {"pretrained_file": "mine.npz", "hidden_dims": [4, 4]}
    config["model"]["head"]["contrasts"][1]["projection"] = projection
    metrics = runs.train(config, tmp_path / "run")
    Path("mine.npz").unlink()
    assert json.loads(allennlp("evaluate", "run", VERBS)[1])["loss"] == metrics["test_loss"]

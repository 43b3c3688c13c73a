import io
import itertools
import json
import shutil
import statistics
import subprocess
import sys
import tarfile
from collections import Counter
from pathlib import Path

import pytest
import tiny
import torch
from tiny import FIXTURES, VERBS

from metaphor_allennlp.core.evaluation.scores import KEYS
from metaphor_allennlp.core.lexicons.visibility import VisibilityTable
from metaphor_allennlp.experiments import configs, runs
from metaphor_allennlp.modules.projection import Projection

MAIN_JOB = "training_config/bilstm_ve.jsonnet"


def load(path):
    return json.loads(Path(path).read_text())


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture(scope="module")
def trained(bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "run"
    runs.train(tiny.config("bilstm_ve", bert), folder)
    return folder


@pytest.fixture
def small(bert):
    """Overrides that give the shipped main job a tiny encoder."""
    config = tiny.config("bilstm_ve", bert)
    return {key: config[key] for key in ("dataset_reader", "model", "trainer")}


def test_train_evaluate_and_predict(allennlp, bert, tmp_path):
    config = tiny.write_config(tmp_path, "bilstm_ve", bert)
    for folder in ("bilstm_ve", "bilstm_ve-2"):
        status, output, _ = allennlp("train", config)
        assert status == 0 and f"runs/{folder}/model.tar.gz" in output
    metrics = load("runs/bilstm_ve/metrics.json")
    assert metrics["test_loss"] == load("runs/bilstm_ve-2/metrics.json")["test_loss"]

    shutil.copy(VERBS, "a,b.csv")
    status, output, _ = allennlp("evaluate", "runs/bilstm_ve", "a,b.csv", "--output-file", "x,y")
    assert status == 0 and json.loads(output) == load("x,y")
    assert [load("x,y")[key] for key in KEYS] == [metrics[f"test_{key}"] for key in KEYS]

    Path("in.jsonl").write_text('{"sentence": "We ran."}\n\n{"sentence": ""}\n{"words": ["x"]}\n')
    arguments = ("runs/bilstm_ve", "in.jsonl", "--output-file", "out", "--batch-size", 3)
    status, output, _ = allennlp("predict", *arguments)
    assert status == 0 and output == Path("out").read_text()
    assert [line["words"] for line in lines(output)] == [["We", "ran", "."], [], [], ["x"]]


def test_one_option_sets_the_three_seeds(allennlp, bert, tmp_path):
    allennlp("train", tiny.write_config(tmp_path, "bilstm_ve", bert), "-s", "run", "--seed", 5)
    assert [load("run/config.json")[f"{n}_seed"] for n in ("random", "numpy", "pytorch")] == [5] * 3


def test_an_archive_needs_none_of_its_training_files(allennlp, bert, tmp_path):
    files = tmp_path / "files"
    shutil.copytree(FIXTURES, files)
    VisibilityTable(Counter(scandal=1), Counter(milk=1), frozenset(), []).save(files / "table.tsv")
    embedders = "model.text_field_embedder.token_embedders"
    config = tiny.config(
        "bilstm_ve_glove",
        bert,
        train_data_path=str(files / "verbs.csv"),
        **{f"{embedders}.visibility.pretrained_file": str(files / "table.tsv")},
        **{f"{embedders}.glove.pretrained_file": str(files / "vectors.txt")},
    )
    metrics = runs.train(config, files / "run")
    shutil.move(files / "run" / "model.tar.gz", "moved.tar.gz")
    shutil.rmtree(files)
    assert (
        json.loads(allennlp("evaluate", "moved.tar.gz", VERBS)[1])["loss"] == metrics["test_loss"]
    )


def test_the_sample_stands_in_only_when_no_data_was_named(allennlp, small, monkeypatch):
    monkeypatch.delenv("METAPHOR_DATA", raising=False)
    status, output, errors = allennlp("train", MAIN_JOB, "-o", json.dumps(small))
    metrics = load("runs/bilstm_ve/metrics.json")
    assert status == 0 and metrics["data"]["train"] == "sample/train"
    assert all("model-labelled sample" in text for text in (output, errors, metrics["note"]))

    named = small | {"train_data_path": "mohx/fold0/train"}
    Path("mine.jsonnet").write_text(f"(import '{MAIN_JOB}') {{ data:: 'mohx/fold0' }}")
    for config, overrides in ((MAIN_JOB, named), ("mine.jsonnet", small)):
        status, _, errors = allennlp("train", config, "-o", json.dumps(overrides))
        assert status == 1 and "METAPHOR_OFFLINE" in errors
    assert [path.name for path in Path("runs").iterdir()] == ["bilstm_ve"]


def test_nothing_is_overwritten_unasked(allennlp, bert, trained, tmp_path):
    config = tiny.write_config(tmp_path, "bilstm_bert", bert)
    shutil.copytree(trained, "run")
    status, _, errors = allennlp("train", config, "-s", "run")
    assert status == 1 and "already holds a run" in errors
    assert load("run/config.json") == load(trained / "config.json")
    assert allennlp("train", config, "-s", "run", "--force")[0] == 0
    assert load("run/config.json") == load(config)
    assert allennlp("train", config, "-s", ".", "--force")[0] == 1 and config.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "absent.jsonnet"], "absent.jsonnet: no such config file"),
        (["train", "broken.jsonnet"], "broken.jsonnet:2:"),
        (["train", "CONFIG", "-o", "{"], "--overrides: not valid Jsonnet"),
        (["train", "CONFIG", "-o", '{"nope.x": 1}'], "nope.x"),
        (["train", "CONFIG", "-o", '{"model.type": "tagger"}'], "bilstm_ve.jsonnet: "),
        (["train", "CONFIG", "-o", '{"model.droput": 0}'], "droput"),
        (["train", "CONFIG", "-o", '{"train_data_path": "bad.csv"}'], "bad.csv, line 2: 'perhaps'"),
        (["evaluate", "MODEL", "mohx/fold10/test"], "no such file or data name"),
        (["evaluate", "MODEL", "bad.csv"], "bad.csv, line 2: 'perhaps'"),
        (["evaluate", "absent", "sample"], "absent: no such run folder"),
        (["evaluate", "bad.csv", "sample"], "bad.csv: not a model archive"),
        (["evaluate", "escapes.tar.gz", "sample"], "escapes.tar.gz: refused"),
        (["predict", "MODEL", "absent.jsonl"], "absent.jsonl: no such file"),
        (["predict", "MODEL", "bad.csv"], "bad.csv, line 1: expected a JSON object"),
        (["predict", "MODEL", "bad.jsonl"], 'bad.jsonl, line 1: expected the key "sentence"'),
        (["cross-validate", "CONFIG", "-s", "."], "is not empty"),
        (["cross-validate", "CONFIG", "-s", "cv", "--folds", "lemma"], "ten different lemmas"),
        (["data", "fetch", "moh"], "moh: no such data name"),
        (["build-visibility", "absent.txt"], "absent.txt: no such file"),
    ],
)
def test_a_mistake_gets_one_line(allennlp, bert, trained, tmp_path, arguments, message):
    Path("broken.jsonnet").write_text("{\n  model: ,\n}")
    Path("bad.csv").write_text("sentence,target,label\nWe ran,ran,perhaps\n")
    Path("bad.jsonl").write_text('{"phrase": "We ran"}\n')
    with tarfile.open("escapes.tar.gz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("../outside"), io.BytesIO())
    known = {"CONFIG": tiny.write_config(tmp_path, "bilstm_ve", bert), "MODEL": trained}
    status, _, errors = allennlp(*(known.get(argument, argument) for argument in arguments))
    assert status == 1 and errors.count("\n") == 1 and message in errors
    assert not list(Path().glob("runs/*"))


def test_cross_validate_reports_both_protocols_and_resumes(allennlp, bert, tmp_path):
    config = tiny.write_config(tmp_path, "bilstm_bert", bert, **{"trainer.num_epochs": 3})
    status, output, _ = allennlp("cross-validate", config, "-s", "cv")
    metrics = load("cv/metrics.json")
    assert status == 0 and "fold 9" in output and "literature's protocol" in output
    assert metrics["total_count"] == 12
    assert metrics["f1"] == statistics.mean(fold["f1"] for fold in metrics["folds"])
    for honest, best in zip(metrics["folds"], metrics["literature"]["folds"], strict=True):
        epochs = load(f"cv/fold{honest['fold']}/epoch_scores.json")
        assert honest["f1"] == epochs[honest["epoch"]]["f1"]
        assert best["f1"] == max(epoch["f1"] for epoch in epochs)

    finished = Path("cv/fold0/metrics.json").stat().st_mtime_ns
    for name in ("cv/metrics.json", "cv/fold8/metrics.json"):
        Path(name).unlink()
    shutil.rmtree("cv/fold9")
    assert allennlp("cross-validate", config, "-s", "cv")[0] == 0
    assert load("cv/metrics.json") == metrics
    assert Path("cv/fold0/metrics.json").stat().st_mtime_ns == finished
    assert "another config" in allennlp("cross-validate", config, "-s", "cv", "--seed", 1)[2]


def test_exported_regressors_predict_as_the_run_does(allennlp, bert, tmp_path):
    runs.train(tiny.config("sensorimotor_roberta", bert), tmp_path / "run")
    assert allennlp("export-regressors", "run", "--output-file", "mine.npz")[0] == 0
    Path("in.jsonl").write_text('{"word": "Kettle"}\n')
    (result,) = lines(allennlp("predict", "run", "in.jsonl")[1])
    predictor = tiny.predictor("sensorimotor_roberta", bert)
    predictor._model.projection = Projection(tiny.WIDTH, [8, 8], "mine.npz")
    assert predictor.predict_json({"word": "kettle"})["norms"] == pytest.approx(
        result["norms"], abs=0.01
    )


def check_recovery(allennlp, monkeypatch, config, dying_save):
    """A run that `dying_save` interrupts must end as the one in the folder `whole` did."""
    with monkeypatch.context() as patch:
        patch.setattr(torch, "save", dying_save)
        assert allennlp("train", config, "-s", "broken")[0] == 130
    assert allennlp("train", config, "-s", "broken", "--recover")[0] == 0
    assert load("broken/metrics.json")["test_loss"] == load("whole/metrics.json")["test_loss"]


@pytest.mark.parametrize(
    ("name", "dies_at"),
    [("bilstm_ve", 4), ("bilstm_ve", 7), ("embodiedbert", 5), ("embodiedbert_tagger_literal", 8)],
)
def test_a_recovered_run_ends_as_an_unbroken_one(
    allennlp, bert, tmp_path, monkeypatch, name, dies_at
):
    overrides = {
        "data_loader": {"batch_sampler": {"type": "bucket", "batch_size": 4}},
        "trainer.num_epochs": 3,
        "trainer.validation_metric": "-loss",
        "trainer.checkpointer": {"save_every_num_batches": 1, "keep_most_recent_by_count": 1},
    }
    config = tiny.write_config(tmp_path, name, bert, **overrides)
    assert allennlp("train", config, "-s", "whole")[0] == 0
    stock_save, saved = torch.save, []

    def die_while_saving(content, path):
        stock_save(content, path)
        saved.extend([path] if "training_state" in str(path) else [])
        if len(saved) == dies_at:
            Path(path).write_bytes(Path(path).read_bytes()[:100])
            raise KeyboardInterrupt

    check_recovery(allennlp, monkeypatch, config, die_while_saving)


@pytest.mark.parametrize("dies_at", range(1, 6))
def test_an_interrupt_after_any_saved_file(allennlp, bert, tmp_path, monkeypatch, dies_at):
    config = tiny.write_config(tmp_path, "bilstm_bert", bert, **{"trainer.num_epochs": 2})
    assert allennlp("train", config, "-s", "whole")[0] == 0
    stock_save, saved = torch.save, itertools.count(1)

    def save_and_die(content, path):
        stock_save(content, path)
        if next(saved) == dies_at:
            raise KeyboardInterrupt

    check_recovery(allennlp, monkeypatch, config, save_and_die)


def test_an_interrupt_between_the_last_step_and_the_end_of_an_epoch(
    allennlp, bert, tmp_path, monkeypatch
):
    changes = {"trainer.num_epochs": 2, "trainer.checkpointer": {"save_every_num_batches": 1}}
    config = tiny.write_config(tmp_path, "bilstm_bert", bert, **changes)
    assert allennlp("train", config, "-s", "whole")[0] == 0
    stock_save = torch.save

    def die_before_saving(content, path):
        if "state_e1_b0" in str(path):
            raise KeyboardInterrupt
        stock_save(content, path)

    check_recovery(allennlp, monkeypatch, config, die_before_saving)


def test_the_installed_command_is_quiet_and_needs_no_checkout(small, tmp_path):
    command = Path(sys.executable).with_name("allennlp")
    overrides = small | dict.fromkeys(configs.DATA_KEYS.values(), str(VERBS))
    arguments = [command, "train", MAIN_JOB, "-o", json.dumps(overrides)]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, check=True)
    assert (done.stdout.count(b"\n"), done.stderr.count(b"\n")) == (3, 1)
    assert "Beginning training" in (tmp_path / "runs/bilstm_ve/out.log").read_text()


@pytest.mark.parametrize("arguments", [["--help"], ["data"], ["build-visibility", "--help"]])
def test_light_commands_do_not_import_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "metaphor_allennlp", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "metaphor_allennlp.commands.main" in done.stderr and "torch" not in done.stderr

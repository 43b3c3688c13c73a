"""Changing a config from the command line."""

import json
from pathlib import Path

import _jsonnet
import pytest
import tiny
from allennlp.common import Params

from metaphor_allennlp import MetaphorError, MetaphorWarning
from metaphor_allennlp.experiments import configs, runs


def read(name, code="", *assignments):
    path = configs.find_config(f"training_config/{name}.jsonnet")
    return configs.read_config(path, configs.parse_overrides(code, assignments))


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_settings_reach_every_key_that_uses_them():
    config = read("bilstm_ve", '{data: "mohx/fold1"}', "epochs=3", "trainer.patience=2")
    assert [config[key] for key in configs.DATA_KEYS.values()] == [
        f"mohx/fold1/{part}" for part in ("train", "dev", "test")
    ]
    assert (config["trainer"]["num_epochs"], config["trainer"]["patience"]) == (3, 2)
    assert "data" not in config
    config = read("shipped/base", "", "model_name=mine", "contrasts=['spv']")
    assert config["model"]["basic_meaning"]["model_name"] == "mine"
    assert config["model"]["head"]["contrasts"] == [{"type": "spv"}]


def test_a_setting_that_would_do_nothing_is_named():
    with pytest.raises(MetaphorError, match="no setting or key named epoch; .* data, "):
        read("bilstm_ve", "", "epoch=3")
    with pytest.raises(MetaphorError, match="does not use the setting batch_size"):
        read("embodiedbert_tagger", "", "batch_size=3")
    with pytest.raises(MetaphorError, match="expected KEY=VALUE"):
        read("bilstm_ve", "", "epochs")
    with pytest.warns(MetaphorWarning, match="its own validation_data_path"):
        read("embodiedbert_vua18_sampled", "", "data=vua20")
    assert read("bilstm_ve", "", "epochs=15") == read("bilstm_ve")


@pytest.mark.parametrize("path", [r"C:\Users\José\new.csv", r"texts\train.csv", r"\\pc\a", "2019"])
def test_a_path_arrives_as_it_was_typed(path):
    expected = {"train_data_path": path}
    assert configs.parse_overrides("", [f"train_data_path={path}"]) == expected
    assert configs.parse_overrides(f'{{train_data_path: "{path}"}}') == expected
    assert configs.parse_overrides(json.dumps(expected)) == expected
    assert configs.parse_overrides(r'{sep: "\t"}') == {"sep": "\t"}


def test_python_reads_the_files_that_jsonnet_could_not_open_on_windows(monkeypatch):
    stock = _jsonnet.evaluate_snippet

    def opening_no_file(*args, import_callback, **options):
        return stock(*args, import_callback=import_callback, **options)

    monkeypatch.setattr(_jsonnet, "evaluate_snippet", opening_no_file)
    Path("José").mkdir()
    Path("José/a.jsonnet").write_text("(import 'b.libsonnet') { a: 1 }")
    Path("José/b.libsonnet").write_text("{ b: 'é' }", encoding="utf-8-sig")  # As Notepad may.
    assert configs.read_config(Path("José/a.jsonnet")) == {"a": 1, "b": "é"}
    assert Params.from_file("José/a.jsonnet").as_dict() == {"a": 1, "b": "é"}


def test_a_failed_run_closes_its_log_before_deleting_it(allennlp, bert, tmp_path, monkeypatch):
    psutil, clear, still_open = pytest.importorskip("psutil"), runs.clear, []

    def clear_as_on_windows(folder):
        assert (folder / "out.log").exists()
        still_open.append([Path(file.path).name for file in psutil.Process().open_files()])
        clear(folder)

    monkeypatch.setattr(runs, "clear", clear_as_on_windows)
    config = tiny.write_config(tmp_path, "bilstm_bert", bert)
    errors = allennlp("train", config, "-s", "run", "--set", "train_data_path=absent.csv")[2]
    assert "absent.csv: no such file" in errors and not Path("run").exists()
    assert len(still_open) == 1 and "out.log" not in still_open[0]


def test_the_index_names_every_config():
    index = (configs.SHIPPED / "README.md").read_text()
    assert [p.stem for p in configs.SHIPPED.glob("*.jsonnet") if f"`{p.stem}`" not in index] == []

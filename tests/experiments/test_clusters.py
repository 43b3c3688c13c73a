"""Work shared between processes on this machine gives the results of one process."""

import contextlib
import json
import os
import signal
from pathlib import Path

import distributed
import pytest
import tiny
import torch

from metaphor_allennlp.core.corpora import folds
from metaphor_allennlp.core.evaluation.scores import KEYS
from metaphor_allennlp.core.storage import read_json
from metaphor_allennlp.detection import detector
from metaphor_allennlp.experiments import runs


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # As on the workers, so that sums are taken in the same order.
    with (
        distributed.LocalCluster(n_workers=2, memory_limit=None, **options) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client
    torch.set_num_threads(threads)


def test_folds_on_a_cluster_that_loses_a_worker(allennlp, cluster, bert, tmp_path, monkeypatch):
    monkeypatch.setattr(folds, "FOLD_COUNT", 3)  # The workers are given each fold's rows.
    config = tiny.write_config(tmp_path, "bilstm_bert", bert, **{"trainer.num_epochs": 2})
    assert allennlp("cross-validate", config, "-s", "serial")[0] == 0
    killed = tmp_path / "killed"

    def die_after_an_epoch():
        """The first worker to start a second epoch kills itself."""
        from metaphor_allennlp.training.trainer import ResumableTrainer

        train_epoch = ResumableTrainer._train_epoch

        def or_die(trainer, epoch):
            if epoch == 1:
                with contextlib.suppress(FileExistsError):
                    killed.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)
            return train_epoch(trainer, epoch)

        ResumableTrainer._train_epoch = or_die

    cluster.run(die_after_an_epoch)
    address = cluster.scheduler.address
    assert allennlp("cross-validate", config, "-s", "shared", "--scheduler", address)[0] == 0
    assert killed.exists()
    assert read_json(Path("shared/metrics.json")) == read_json(Path("serial/metrics.json"))
    for fold in range(3):
        shared, serial = (Path(f, f"fold{fold}/metrics.json") for f in ("shared", "serial"))
        assert read_json(shared)["test_loss"] == pytest.approx(read_json(serial)["test_loss"])


def test_a_sweep_on_a_cluster(allennlp, cluster, bert, tmp_path):
    sweep = ("sweep", tiny.write_config(tmp_path, "bilstm_bert", bert), "--seeds", 1, 2)
    assert allennlp(*sweep, "-s", "shared", "--scheduler", cluster.scheduler.address)[0] == 0
    assert allennlp(*sweep, "-s", "serial")[0] == 0
    assert Path("shared/table.csv").read_text() == Path("serial/table.csv").read_text()


def test_detect_on_a_cluster(allennlp, cluster, tagger, monkeypatch):
    monkeypatch.setattr(detector, "_CHARACTERS_IN_A_BLOCK", 30)
    monkeypatch.setattr(detector, "_BLOCKS_AHEAD", 3)
    Path("texts").mkdir()
    for number in range(8):
        Path(f"texts/{number}.txt").write_text(f"Text {number} sank. It rose again." * number)
    detect = ("detect", "texts", "--model", tagger, "--format", "jsonl")
    output = allennlp(*detect)[1]
    assert allennlp(*detect, "--scheduler", cluster.scheduler.address)[:2] == (0, output)
    assert json.loads(output.splitlines()[-1])["file"] == "texts/7.txt"


def test_two_gloo_workers_count_what_one_does(allennlp, bert, tmp_path):
    """The workers' shares of the dev data differ: two batches, and one."""
    lines = tiny.VERBS.read_text().splitlines()
    Path("dev.csv").write_text("\n".join(lines[:12]))
    settings = {"validation_data_path": "dev.csv", "validation_data_loader": {"batch_size": 5}}
    config = tiny.config("bilstm_ve", bert, **settings, distributed={"cuda_devices": [-1, -1]})
    metrics = runs.train(config, tmp_path / "run")
    for prefix, data, count in (("best_validation_", "dev.csv", 11), ("test_", tiny.VERBS, 12)):
        alone = json.loads(allennlp("evaluate", "run", data)[1])
        assert [metrics[prefix + key] for key in KEYS] == [alone[key] for key in KEYS]
        assert alone["count"] == count

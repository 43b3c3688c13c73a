"""AllenNLP's own commands and flags, with our configs and models, away from the checkout."""

import bz2
import json
import shutil
import tarfile
from pathlib import Path

import pytest
import tiny
from tiny import VERBS

from metaphor_allennlp.experiments import runs

MAIN_JOB = "training_config/bilstm_ve.jsonnet"


@pytest.fixture(scope="module")
def trained(bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    for seed in (1, 2):
        runs.train(tiny.config("bilstm_ve", bert, pytorch_seed=seed), folder / str(seed))
    return folder


def shrunk(name, encoder):
    config = tiny.config(name, encoder)
    return "-o", json.dumps({key: config[key] for key in config if not key.endswith("seed")})


def test_evaluate_takes_a_batch_size(allennlp, trained):
    usual, small = (
        json.loads(allennlp("evaluate", trained / "1", VERBS, *flags)[1])
        for flags in ((), ("--batch-size", 5))
    )
    assert (small["count"], small["f1"]) == (12, usual["f1"]) and small["loss"] != usual["loss"]


def test_evaluate_saves_predictions(allennlp, trained):
    assert allennlp("evaluate", trained / "1", VERBS, "--predictions-output-file", "p")[0] == 0
    assert len([json.loads(line)["tags"] for line in Path("p").read_text().splitlines()]) == 12


def test_predict_reads_a_compressed_file(allennlp, trained):
    Path("in.jsonl.bz2").write_bytes(bz2.compress(b'{"sentence": "It sank."}'))
    output = allennlp("predict", trained / "1", "in.jsonl.bz2")[1]
    assert json.loads(output)["words"] == ["It", "sank", "."]
    Path("in.jsonl.bz2").write_text("not compressed")
    assert "cannot be unpacked" in allennlp("predict", trained / "1", "in.jsonl.bz2")[2]


@pytest.mark.parametrize("name", ["bilstm_ve", "embodiedbert_tagger"])
def test_find_lr(allennlp, bert, name):
    config = f"training_config/{name}.jsonnet"
    search = ("find-lr", config, *shrunk(name, bert), "--num-batches", 12, "--end-lr", 0.01, "-s")
    assert allennlp(*search, "search")[0] == allennlp(*search, "search", "--force")[0] == 0
    assert Path("search/lr-losses.png").read_bytes().startswith(b"\x89PNG")
    assert "is not empty" in allennlp(*search, ".", "--force")[2]


def test_count_instances_and_build_vocab(allennlp, bert):
    assert (
        "contains 12 instances"
        in allennlp("count-instances", MAIN_JOB, *shrunk("bilstm_ve", bert))[1]
    )
    assert allennlp("build-vocab", MAIN_JOB, "vocab.tar.gz", *shrunk("bilstm_ve", bert))[0] == 0
    with tarfile.open("vocab.tar.gz") as archive:
        assert "non_padded_namespaces.txt" in archive.getnames()


def test_diff(allennlp, trained):
    same = allennlp("diff", trained / "1", trained / "1" / "model.tar.gz")[1]
    other = allennlp("diff", trained / "1" / "best.th", trained / "2")[1]
    assert {line[0] for line in same.splitlines()} == {" "}
    assert {line[0] for line in other.splitlines()} == {" ", "!"}
    assert "+encoder.transformer" in allennlp("diff", trained / "1", "mini")[1]


def test_print_results_and_cached_path(allennlp, trained):
    assert allennlp("print-results", trained, "-k", "test_count")[1].count(", 12\n") == 2
    shutil.copy(VERBS, "rows.csv")
    assert allennlp("cached-path", "rows.csv")[1].strip().endswith("rows.csv")

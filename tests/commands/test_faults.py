"""Full disks, folders that cannot be written to, kills, shared caches and huge input."""

import gzip
import json
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
import tiny

from metaphor_allennlp.core.storage import read_json, write_json, written_whole
from metaphor_allennlp.core.vector_cache import VectorCache

COMMAND = [sys.executable, "-m", "metaphor_allennlp"]
# Runs the command, and kills it outright when it has saved so many files with torch.
KILLED = """
import itertools, os, sys, torch
from metaphor_allennlp.commands.main import main
save, saved, last = torch.save, itertools.count(1), int(sys.argv.pop(1))
torch.save = lambda *a: (save(*a), next(saved) == last and os.kill(os.getpid(), 9))
main()
"""


@contextmanager
def room_for(size):
    """No file can grow past that size, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with patch.object(sys, "dont_write_bytecode", True):  # Python would leave cut .pyc files.
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def check_message(result, *causes):
    status, _, errors = result
    (message,) = [line for line in errors.split("\n") if line and "%|" not in line]
    assert status == 1 and "ALLENNLP_DEBUG" not in message
    assert any(cause in message for cause in causes), message


@pytest.fixture
def config(bert, tmp_path):
    return tiny.write_config(tmp_path, "bilstm_bert", bert, **{"trainer.num_epochs": 2})


@pytest.fixture
def no_encoder_cache(monkeypatch):
    """It would be the first file to find the disk full."""
    for method in ("__init__", "get", "put"):
        monkeypatch.setattr(VectorCache, method, lambda *_: None)


@pytest.mark.parametrize("size", [1_000, 20_000, 800_000])  # The config, weights, a checkpoint.
def test_training_on_a_full_disk(allennlp, config, no_encoder_cache, size):
    assert allennlp("train", config, "-s", "whole")[0] == 0
    with room_for(size):
        result = allennlp("train", config, "-s", "run")
    check_message(result, "config.json: File too large", "is the disk full?")
    assert allennlp("train", config, "-s", "run", *["--recover"] * Path("run").exists())[0] == 0
    first, second = (read_json(Path(run, "metrics.json")) for run in ("whole", "run"))
    assert first["test_loss"] == second["test_loss"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["detect", "essay.txt", "--model", "MODEL", "--format", "html"],
        ["predict", "MODEL", "essay.jsonl"],
        ["evaluate", "MODEL", tiny.VERBS],
        ["export-model", "MODEL"],
        ["score", "essay.jsonl", "essay.jsonl"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_an_output_that_cannot_be_written(allennlp, tagger, no_encoder_cache, arguments):
    Path("essay.txt").write_text("It sank.")
    Path("essay.jsonl").write_text(json.dumps({"words": ["It", "sank"], "labels": [0, 1]}))
    line = [tagger if argument == "MODEL" else argument for argument in arguments]
    assert allennlp(*line, "--output-file", "out.safetensors")[0] == 0
    earlier = Path("out.safetensors").read_bytes()
    with room_for(len(earlier) // 2):
        result = allennlp(*line, "--output-file", "out.safetensors")
    first_written = "model" if arguments[0] == "export-model" else "out"  # A copy to check.
    check_message(result, f"{first_written}.safetensors: File too large")
    check_message(allennlp(*line, "--output-file", "essay.txt/in/out.safetensors"), "essay.txt/in")
    assert Path("out.safetensors").read_bytes() == earlier
    assert not list(Path().glob(".*"))


def test_work_goes_on_without_a_cache(allennlp, config, tagger, empty_cache):
    Path("essay.txt").write_text("It sank.")
    empty_cache.touch()  # Permissions do not bind the superuser, and this does.
    detect = ("detect", "essay.txt", "--model", tagger, "--format", "jsonl")
    trained, detected = allennlp("train", config), allennlp(*detect)
    for status, _, errors in (trained, detected):
        assert status == 0 and "warning: " in errors and "METAPHOR_CACHE" in errors
    empty_cache.unlink()
    assert allennlp(*detect)[:2] == detected[:2]


def test_a_killed_sweep_of_folds_goes_on_to_the_same_result(allennlp, config):
    sweep = ["sweep", str(config), "--folds", "random", "-s"]
    assert subprocess.run([sys.executable, "-c", KILLED, "9", *sweep, "killed"]).returncode == -9
    assert allennlp(*sweep, "killed")[0] == allennlp(*sweep, "whole")[0] == 0
    for fold in range(10):
        first, second = (
            read_json(next(Path(run).glob(f"*/fold{fold}/metrics.json")))["test_loss"]
            for run in ("killed", "whole")
        )
        assert first == pytest.approx(second, rel=1e-5)


def test_two_runs_share_a_cache_and_one_loses_its_reader(allennlp, tagger, empty_cache):
    assert allennlp("export-model", tagger)[0] == 0
    Path("essay.txt").write_text("The ship sank at last. " * 3000)
    line = ["detect", "essay.txt", "--model", "model.safetensors", "--format", "jsonl"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([*COMMAND, *line], **pipes) as cut,
        subprocess.Popen([*COMMAND, *line], **pipes) as whole,
    ):
        first = cut.stdout.readline()
        cut.stdout.close()
        output, errors = whole.communicate()
        errors += cut.stderr.read()
    assert (cut.returncode, whole.returncode) == (141, 0)
    assert "Error" not in errors and "error" not in errors
    assert output == allennlp(*line)[1] and output.startswith(first)


@pytest.mark.parametrize(
    ("start", "repeated", "millions", "end", "cause"),
    [
        ('{"label": 1, "sentence": "', "a ", 10, '"}', "100,000 characters"),
        ('{"label": 1, "words": ["', "a", 10, '"]}', "100,000 characters"),
        ('{"sentence": ', "[", 10, "", "too deeply nested"),
        ("sentence,target,label\n", "a", 10, ",a,1", "100,000 characters"),
        ("sentence\ttarget\tlabel\n", "a", 10, "\ta\t1", "100,000 characters"),
        ("", "a", 3000, "", "over 250 MB"),
    ],
)
def test_input_past_a_limit_is_refused_within_caps(tmp_path, start, repeated, millions, end, cause):
    start, million, end = (gzip.compress(s.encode()) for s in (start, repeated * 10**6, end))
    (path := tmp_path / "data.gz").write_bytes(start + million * millions + end)
    capped = 'ulimit -d 1000000; ulimit -t 30; OMP_NUM_THREADS=1 exec "$@"'
    command = ["sh", "-c", capped, "-", *COMMAND, "score", path, path]
    done = subprocess.run(command, capture_output=True, text=True)
    check_message((done.returncode, done.stdout, done.stderr), cause)


@pytest.mark.parametrize(
    "line",
    [
        "evaluate run rows.csv --output-file rows.csv",
        "evaluate run rows.csv --predictions-output-file link.csv",
        "evaluate run rows.csv,in.jsonl --output-file new.json,in.jsonl",
        "evaluate run rows.csv --output-file run/config.json",
        "predict run in.jsonl --output-file ./in.jsonl",
        "predict run/model.tar.gz in.jsonl --output-file run/model.tar.gz",
        "detect in.jsonl --model run --format text --output-file run/best.th",
        "export-regressors run --output-file run/model.tar.gz",
        "build-visibility rows.csv --output-file link.csv",
    ],
)
def test_no_command_overwrites_its_input(allennlp, tagger, line):
    shutil.copytree(tagger, "run")
    Path("link.csv").hardlink_to(shutil.copy(tiny.VERBS, "rows.csv"))
    Path("in.jsonl").write_text('{"sentence": "It sank."}')
    check_message(allennlp(*line.split()), "is among the inputs")


def test_what_a_killed_process_was_writing_is_removed_and_a_live_ones_is_not(tmp_path):
    script = """
import os, pathlib, sys
from metaphor_allennlp.core.storage import written_whole
with written_whole(pathlib.Path(sys.argv[1])) as partial:
    partial.touch()
    os._exit(1)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "killed.csv"])
    assert len(list(tmp_path.iterdir())) == 1
    with written_whole(tmp_path / "live") as partial:
        partial.touch()
        write_json(tmp_path / "other", 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["live", "other"]

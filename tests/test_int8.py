"""The fast path, its conversion and its cache."""

import json
import os
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path

import numpy
import pytest
import tiny
import torch

import metaphor_allennlp
from metaphor_allennlp.experiments import runs
from metaphor_allennlp.int8 import conversion, runtime, store
from metaphor_allennlp.int8.quantising import quantise

pytestmark = pytest.mark.skipif(not runtime.is_available(), reason="needs an x86 processor")

TEXT = "Prices soared, didn’t they? He bit. " + "The word " * 60 + "ends here."


def scores(model, **options):
    return list(chain(*(each.scores for each in metaphor_allennlp.load(model, **options)(TEXT))))


@pytest.mark.parametrize("largest_weight", [63, 127])
def test_an_outlier_does_not_cost_the_other_inputs_their_precision(largest_weight):
    torch.manual_seed(0)
    module, rows = (
        torch.nn.Sequential(torch.nn.Linear(256, 8)).requires_grad_(False),
        torch.randn(500, 256),
    )
    rows[:, 0] *= 200
    module[0].weight[:, 0] /= 200
    expected = module(rows)
    quantise(module, lambda: module(rows), min(largest_weight, runtime.largest_weight()))
    (found,) = runtime.Graph(runtime.compiled(module, [rows]))(rows)
    assert 0 < (found - expected).std() < 0.04 * expected.std()


@pytest.mark.parametrize(
    ("name", "encoder"), [("embodiedbert_tagger", "bert"), ("large", "roberta")]
)
def test_the_fast_path_agrees_with_float32(request, tmp_path, name, encoder):
    config = tiny.config(name, request.getfixturevalue(encoder), **{"trainer.num_epochs": 4})
    runs.train(config, tmp_path / "run")
    fast, plain = (
        metaphor_allennlp.load(tmp_path / "run", precision=precision)(TEXT)
        for precision in ("auto", "float32")
    )
    assert store.entry(tmp_path / "run", None).exists()
    found, expected = ([s for each in marks for s in each.scores if s] for marks in (fast, plain))
    assert found == pytest.approx(expected, abs=0.01)
    assert numpy.corrcoef(found, expected)[0, 1] > 0.99
    for key in ("basic", "contextual"):
        values = getattr(plain[0], key)
        assert (values is None) == (name == "large")
        assert getattr(fast[0], key) == (values and [pytest.approx(v, abs=0.02) for v in values])


def test_a_damaged_entry_is_made_again_and_a_whole_one_is_not(tagger, empty_cache, monkeypatch):
    before = scores(tagger)
    (entry,) = empty_cache.glob("int8/*.zip")
    whole = entry.read_bytes()
    middle = len(whole) // 2
    for damaged in (whole[:middle], whole[:middle] + b"damage" + whole[middle + 6 :]):
        entry.write_bytes(damaged)
        assert store.read(entry) is None
    assert scores(tagger) == before
    monkeypatch.delattr(conversion, "convert")
    assert scores(tagger) == before


def test_a_changed_encoder_is_converted_again(tagger, roberta, tmp_path):
    encoder = Path(shutil.copytree(roberta, tmp_path / "encoder"))
    before = scores(tagger, encoder=encoder)
    tiny.save_roberta(encoder, seed=1)
    after = scores(tagger, encoder=encoder)
    assert after != pytest.approx(before, abs=0.01)
    assert after == pytest.approx(scores(tagger, encoder=encoder, precision="float32"), abs=0.01)


def test_the_cache_keeps_the_models_that_were_used_last(tmp_path):
    paths = [tmp_path / f"{number}.zip" for number in range(5)]
    (tmp_path / ".killed.partial").touch()
    for age, path in enumerate(paths[:4]):
        store.write(path, [("part", numpy.arange(3))])
        os.utime(path, (age, age))
    assert store.read(paths[0])["part"].tolist() == [0, 1, 2]
    store.write(paths[4], [])
    assert sorted(tmp_path.iterdir()) == [paths[0], *paths[2:]]


def test_a_converted_model_needs_no_allennlp_and_loads_no_telemetry(tagger):
    scores(tagger)
    command = [sys.executable, "-X", "importtime", "-m", "metaphor_allennlp", "detect", "--model"]
    done = subprocess.run(
        [*command, tagger], input=TEXT, capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "openvino" in imported
    assert not imported & {"allennlp", "openvino_telemetry.main"}


def test_a_processor_with_neither_vnni_nor_bfloat16(tagger, empty_cache):
    script = """
import sys, metaphor_allennlp
from metaphor_allennlp.int8 import runtime
runtime._has = lambda feature: False
sentences = metaphor_allennlp.load(sys.argv[1])(input())
print([score for each in sentences for score in each.scores])
"""
    settings = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    command = [sys.executable, "-c", script, tagger]
    output = subprocess.check_output(command, input=TEXT, text=True, env=settings)
    assert json.loads(output) == pytest.approx(scores(tagger, precision="float32"), abs=0.01)

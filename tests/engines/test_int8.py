"""The fast path, its conversion and its cache."""

import json
import os
import platform
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path

import numpy
import pytest
import tiny

import metaphor_allennlp
from metaphor_allennlp import MetaphorWarning
from metaphor_allennlp.engines.fast import backend, building, rounding, store
from metaphor_allennlp.experiments import runs

TUNED_TABLE = {"model.encoder.train_embeddings": True}
TEXT = "Prices soared, didn’t they? He bit. " + "The word " * 60 + "ends here."


def scores(model, **options):
    return list(chain(*(each.scores for each in metaphor_allennlp.load(model, **options)(TEXT))))


@pytest.mark.parametrize("largest_weight", [63, 127])
def test_an_outlier_does_not_cost_the_other_inputs_their_precision(largest_weight):
    random = numpy.random.default_rng(0)
    rows, weight = random.normal(size=(500, 256)), random.normal(size=(8, 256))
    rows[:, 0] *= 200
    weight[:, 0] /= 200
    expected = rows @ weight.T + 1
    inputs, ranges = rounding.vectors_input(2, 256), [rows.min(0), rows.mean(0), rows.max(0)]
    largest = min(largest_weight, rounding.largest_weight())
    layer = rounding.int8_linear(inputs, weight, numpy.ones(8), numpy.array(ranges), largest)
    (found,) = backend.Graph(backend.compiled([inputs], [layer]))(rows.astype("float32"))
    assert 0 < (found - expected).std() < 0.04 * expected.std()


@pytest.mark.parametrize(
    ("name", "encoder", "changes"),
    [
        ("embodiedbert_tagger", "bert", {}),
        ("shipped/large_1", "roberta", {}),
        ("embodiedbert_tagger", "roberta", {"model.head.two_way": True, **TUNED_TABLE}),
    ],
)
def test_the_fast_path_agrees_with_float32(request, tmp_path, name, encoder, changes):
    changes = changes | {"trainer.num_epochs": 4, "trainer.optimizer.lr": 0.01}
    config = tiny.config(name, request.getfixturevalue(encoder), **changes)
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
        assert (values is None) == (name == "shipped/large_1")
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
    monkeypatch.delattr(building, "builder_for")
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


@pytest.mark.parametrize("model", ["exported", "version 1"])
def test_even_the_first_use_imports_no_torch(allennlp, tagger, empty_cache, model):
    shutil.copytree(tiny.FIXTURES / "released" / "v1" / "encoder", "encoder")
    path = tiny.FIXTURES / "released" / "v1" / "embodiedbert_tagger_lora.safetensors"
    if model == "exported":
        assert allennlp("export-model", tagger, "--output-file", path := "m.safetensors")[0] == 0
    script = """
import os, sys
before = dict(os.environ)
import metaphor_allennlp
assert metaphor_allennlp.load(sys.argv[-1])("It sank.")[0].scores[0] and os.environ == before
from metaphor_allennlp.commands.main import main
main()
print(*sys.modules, file=sys.stderr)
"""
    command = [sys.executable, "-c", script, "detect", "--format", "html", "--model", path]
    done = subprocess.run(command, input=TEXT, capture_output=True, text=True, check=True)
    imported = set(done.stderr.split())
    assert "openvino" in imported and "soared" in done.stdout
    assert not imported & {"torch", "transformers", "allennlp", "spacy", "openvino_telemetry.main"}


@pytest.mark.parametrize("fault", ["missing", "failing", "failing later"])
def test_without_openvino_the_model_runs_on_torch(tagger, monkeypatch, fault):
    def fail(*_):
        raise (ImportError if fault == "missing" else RuntimeError)("no such thing")

    detector = metaphor_allennlp.load(tagger) if fault == "failing later" else None
    monkeypatch.setattr(backend, "import_openvino" if fault == "missing" else "_core", fail)
    with pytest.warns(MetaphorWarning, match="OpenVINO .*no such thing.* on torch") as caught:
        found = (detector or metaphor_allennlp.load(tagger))(TEXT)
    assert sum(each.category is MetaphorWarning for each in caught) == 1
    assert found == metaphor_allennlp.load(tagger, precision="float32")(TEXT)


def test_a_processor_with_neither_vnni_nor_bfloat16(allennlp, tagger, empty_cache):
    assert allennlp("export-model", tagger)[0] == 0
    script = """
import metaphor_allennlp
from metaphor_allennlp.engines.fast import rounding
sentences = metaphor_allennlp.load("model.safetensors")(input())
print([rounding.largest_weight(), *(score for each in sentences for score in each.scores)])
"""
    settings = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    command = [sys.executable, "-c", script]
    largest, *found = json.loads(
        subprocess.check_output(command, input=TEXT, text=True, env=settings)
    )
    assert largest == 63 or platform.machine() not in ("x86_64", "AMD64")
    assert found == pytest.approx(scores(tagger, precision="float32"), abs=0.01)

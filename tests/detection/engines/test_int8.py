"""The fast engine, its build and its cache."""

import os
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path

import numpy
import pytest
import tiny

import metaphor_allennlp
from metaphor_allennlp import MetaphorError, MetaphorWarning
from metaphor_allennlp.detection import loading
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.fast import backend, build_cache, checking, rounding
from metaphor_allennlp.detection.engines.fast.graph_writer import GraphWriter
from metaphor_allennlp.experiments import runs
from metaphor_allennlp.torch_engine import TorchEngine

TUNED_TABLE = {"model.encoder.train_embeddings": True}
TEXT = "Prices soared, didn’t they? He bit. " + "The word " * 60 + "ends here."
SENTENCES = [["Prices", "soared", ",", "did", "n't", "they"], ["Go"], ["The", "word"] * 60]


def scores(model, **options):
    return list(chain(*(each.scores for each in metaphor_allennlp.load(model, **options)(TEXT))))


def test_an_outlier_does_not_cost_the_other_inputs_their_precision():
    random = numpy.random.default_rng(0)
    rows, weight = random.normal(size=(500, 256)), random.normal(size=(8, 256))
    rows[:, 0] *= 200
    weight[:, 0] /= 200
    expected = rows @ weight.T + 1
    graph, ranges = GraphWriter(), numpy.array([rows.min(0), rows.mean(0), rows.max(0)])
    layers = [(weight, numpy.ones(8))]
    outputs = rounding.int8_linear(graph, graph.input(None, 256), layers, ranges)
    (found,) = backend.Session(graph.finished(outputs))(rows.astype("float32"))
    assert 0 < (found - expected).std() < 0.04 * expected.std()


def test_no_pair_of_weights_overflows_a_processor_without_vnni():
    weight = numpy.random.default_rng(0).normal(size=(200, 63))
    weight[0], weight[1], weight[2, 5] = 1, -1, 100
    rounded = (weight / rounding.weight_steps(weight)[:, None]).round()
    sums = 255 * (rounded[:, :-1:2] + rounded[:, 1::2])
    assert abs(sums).max() < 2**15 and abs(rounded).max() == 127 and rounded[2, 5] > 120


@pytest.mark.parametrize(
    ("name", "encoder", "changes"),
    [
        ("embodiedbert_tagger", "bert", {}),
        ("embodiedbert_tagger_lora", "roberta", {"model.head.contrasts": ["spv", "mip"]}),
        ("embodiedbert_tagger", "roberta", {"model.head.two_way": True, **TUNED_TABLE}),
    ],
)
def test_the_fast_engine_agrees_with_torch(request, tmp_path, name, encoder, changes):
    changes = changes | {"trainer.num_epochs": 4, "trainer.optimizer.lr": 0.01}
    config = tiny.config(name, request.getfixturevalue(encoder), **changes)
    runs.train(config, tmp_path / "run")
    plain = TorchEngine(tmp_path / "run", None, "cpu", "float32")(SENTENCES, True)
    assert ("basic" in plain[0]) == ("model.head.contrasts" not in changes)
    for precision, tolerance in (("auto", 0.01), ("float32", 0.001)):
        fast = loading.LoadedModel(loading.Source(tmp_path / "run", precision=precision))
        assert fast._engine.precision == precision.replace("auto", "int8")
        columns = fast(SENTENCES, True)
        found, expected = ([s for each in c for s in each["scores"]] for c in (columns, plain))
        assert found == pytest.approx(expected, abs=tolerance)
        assert numpy.corrcoef(found, expected)[0, 1] > 0.99
        assert columns[0].keys() == plain[0].keys()
        for key in plain[0].keys() & {"basic", "contextual"}:
            assert columns[0][key] == [pytest.approx(each, abs=0.02) for each in plain[0][key]]


def test_a_score_does_not_depend_on_its_batch():
    engine = build_cache.packed_engine("mini")
    together = engine.outputs(checking.SENTENCES)["logits"]
    alone = [engine.outputs([each])["logits"] for each in checking.SENTENCES]
    assert numpy.concatenate(alone) == pytest.approx(together, abs=1e-4)


def test_a_damaged_entry_is_made_again_and_a_whole_one_is_not(tagger, empty_cache, monkeypatch):
    before = scores(tagger)
    (entry,) = empty_cache.glob("int8/*.zip")
    whole = entry.read_bytes()
    middle = len(whole) // 2
    for damaged in (whole[:middle], whole[:middle] + b"damage" + whole[middle + 6 :]):
        entry.write_bytes(damaged)
        assert build_cache.read(entry) is None
    assert scores(tagger) == before
    monkeypatch.delattr(checking, "checked_build")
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
        build_cache.write(path, {"part": numpy.arange(3)})
        os.utime(path, (age, age))
    assert build_cache.read(paths[0])["part"].tolist() == [0, 1, 2]
    build_cache.write(paths[4], {})
    assert sorted(tmp_path.iterdir()) == [paths[0], *paths[2:]]


def test_a_cache_that_cannot_be_written_stops_nothing(tagger, tmp_path, monkeypatch):
    expected = scores(tagger)
    (tmp_path / "file").touch()
    monkeypatch.setenv("METAPHOR_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.warns(MetaphorWarning, match="built again for each run"):
        assert scores(tagger) == expected


def test_even_the_first_use_imports_no_torch_and_reports_to_nobody(allennlp, empty_cache):
    shutil.copytree(tiny.FIXTURES / "released" / "v1" / "encoder", "encoder")
    path = tiny.FIXTURES / "released" / "v1" / "embodiedbert_tagger_lora.safetensors"
    script = """
import os, sys

def refuse_telemetry(event, details):
    if event == "import" and details[0].startswith("onnxruntime"):
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1"

sys.addaudithook(refuse_telemetry)
before = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
import metaphor_allennlp
for precision in ("auto", "float32"):
    assert metaphor_allennlp.load(sys.argv[-1], precision=precision)("It sank.")[0].scores[0]
assert os.environ == before
from metaphor_allennlp.commands.main import main
main()
print(*sys.modules, file=sys.stderr)
"""
    settings = {key: value for key, value in os.environ.items() if not key.startswith("ORT_")}
    command = [sys.executable, "-c", script, "detect", "--format", "html", "--model", path]
    done = subprocess.run(command, input=TEXT, capture_output=True, text=True, env=settings)
    assert done.returncode == 0, done.stderr
    imported = set(done.stderr.split())
    assert "onnxruntime" in imported and "soared" in done.stdout
    assert not imported & {"torch", "transformers", "allennlp", "spacy"}


@pytest.mark.parametrize("fault", ["missing", "failing", "failing later"])
def test_without_onnx_runtime_the_model_runs_on_torch(tagger, monkeypatch, fault):
    def fail(*_):
        raise (ImportError if fault == "missing" else RuntimeError)("no such thing")

    expected = scores(tagger)
    detector = metaphor_allennlp.load(tagger) if fault == "failing later" else None
    monkeypatch.setattr(backend.onnx_runtime().InferenceSession, "run", fail)
    if fault == "missing":
        monkeypatch.setattr(backend, "import_onnx_runtime", fail)
    with pytest.warns(MetaphorWarning, match="ONNX Runtime .*no such thing.* on torch") as caught:
        found = (detector or metaphor_allennlp.load(tagger))(TEXT)
    assert sum(each.category is MetaphorWarning for each in caught) == 1
    assert [score for each in found for score in each.scores] == pytest.approx(expected, abs=0.01)


@pytest.fixture
def unknown_setting(tagger, tmp_path):
    """A packed model with a setting that AllenNLP takes, and the fast engine does not know."""
    model = TorchEngine(tagger, None, "cpu", "auto").packed()
    model.config["validation_dataset_reader"]["max_instances"] = 1000
    packed.save(model, tmp_path / "model.safetensors")
    return tmp_path / "model.safetensors"


def test_a_setting_that_needs_torch_is_named(tagger, unknown_setting):
    with pytest.warns(MetaphorWarning, match="setting .*reader.max_instances, so .* torch"):
        assert scores(unknown_setting) == pytest.approx(scores(tagger), abs=0.01)


def test_a_light_install_says_what_to_install(tagger, unknown_setting, empty_cache, monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    for model, options, cause in (
        (unknown_setting, {}, "max_instances"),
        (tagger, {}, "not a sequence tagger"),
        ("mini", {"precision": "bfloat16"}, "no bfloat16"),
        ("mini", {"device": "cuda"}, "onnxruntime-gpu"),
    ):
        with pytest.raises(MetaphorError, match=f"{cause}.* no torch .*pip install"):
            metaphor_allennlp.load(model, **options)

"""Every build is checked, and one that gives wrong scores is not used."""

import dataclasses
import json
import shutil
import warnings

import numpy
import pytest
from tiny import FIXTURES

import metaphor_allennlp
from metaphor_allennlp import MetaphorWarning
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.detection.engines.fast import checking
from metaphor_allennlp.detection.engines.fast.backend import FastPathError
from metaphor_allennlp.detection.engines.fast.graph_writer import GraphWriter
from metaphor_allennlp.detection.engines.head_decoding import sigmoid

TEXT = "She cut the bread, and her words cut him deeply."


@pytest.fixture(scope="module")
def mini():
    """The shipped model, with a check from its float32 graph."""
    model = packed.load("mini")
    outputs = checking.checked_build(model, int8=False).engine.outputs(checking.SENTENCES)
    return dataclasses.replace(model, check=packed.Check(checking.SENTENCES, outputs))


def break_operator(monkeypatch, broken, change):
    """Makes every graph's `broken` operator see its second input as `change` leaves it."""
    node = GraphWriter.node

    def faulty(graph, operator, *inputs, **attributes):
        if operator == broken:
            inputs = (inputs[0], change(inputs[1]), *inputs[2:])
        return node(graph, operator, *inputs, **attributes)

    monkeypatch.setattr(GraphWriter, "node", faulty)


@pytest.mark.parametrize("has_check", [True, False])
def test_a_kernel_that_drops_negative_weights(mini, has_check, tmp_path, empty_cache, monkeypatch):
    path = tmp_path / "model.safetensors"
    packed.save(mini if has_check else dataclasses.replace(mini, check=None), path)
    expected = metaphor_allennlp.load("mini", precision="float32")(TEXT)[0].scores
    break_operator(monkeypatch, "MatMulIntegerToFloat", lambda weights: weights.clip(min=0))
    for _ in ("built", "stored"):
        with pytest.warns(MetaphorWarning, match="int8 gives wrong scores.* runs in float32"):
            assert metaphor_allennlp.load(path)(TEXT)[0].scores == expected
        monkeypatch.delattr(checking, "checked_build", raising=False)


def test_a_fault_that_float32_shares_is_found_too(mini, monkeypatch):
    break_operator(monkeypatch, "LayerNormalization", numpy.ones_like)
    with pytest.raises(FastPathError, match="does not give the scores that were saved"):
        checking.checked_build(mini)


@pytest.mark.parametrize("wrong", [numpy.nan, numpy.inf, 3.0])
def test_one_wrong_head_is_enough(mini, wrong):
    expected = mini.check.outputs
    assert checking.error_of(expected, expected) == 0
    assert not checking.error_of(expected | {"novelty": expected["novelty"] + wrong}, expected) < 1


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_a_released_packed_model_keeps_its_scores(version, tmp_path, monkeypatch):
    """Both files hold one model, and the scores are those that 0.2 gave on torch."""
    released = FIXTURES / "released"
    shutil.copytree(released / "v1" / "encoder", tmp_path / "encoder")
    monkeypatch.chdir(tmp_path)
    stored = json.loads((released / "v2" / "packed.json").read_text())
    model = packed.load(released / version / "packed.safetensors")
    assert model.ranges and (model.check is not None) == (version == "v3")
    for int8, tolerance in ((False, 0.001), (True, 0.02)):
        with warnings.catch_warnings(action="error"):
            _, engine, fault = checking.checked_build(model, int8=int8)
        found = sigmoid(engine.outputs([stored["words"]])["logits"][:, 0])
        assert fault is None and found == pytest.approx(stored["scores"], abs=tolerance)

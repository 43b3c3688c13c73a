"""A model opens without the models that it started from, or was distilled from."""

import shutil
from pathlib import Path

import pytest
import tiny

import metaphor_allennlp
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.experiments import runs
from metaphor_allennlp.shipping.packing import archives

TEXT = "The tax bit us"


def scores(model, precision):
    return metaphor_allennlp.load(model, precision=precision)(TEXT)[0].scores


def test_a_model_made_from_a_name_that_is_gone_keeps_its_scores(tagger, roberta, allennlp):
    packed.save(archives.pack(archives.load(tagger)), Path("base-1"))
    shutil.copy("base-1", "large-1")
    config = tiny.config("shipped/base", roberta)
    config["model"] |= {"pretrained_file": "base-1", "teacher": {"pretrained_file": "large-1"}}
    runs.train(config, Path("run"))
    expected = scores("run", "float32")
    packed.save(archives.pack(archives.load("run")), Path("mine.safetensors"))
    stored = packed.load("mine.safetensors")
    packed.save(packed.PackedModel(config, stored.weights), Path("mine.safetensors"))
    for name in ("base-1", "large-1"):
        Path(name).unlink()

    assert len(set(expected)) == 4
    assert scores("run/model.tar.gz", "float32") == expected
    assert scores("mine.safetensors", "float32") == pytest.approx(expected, abs=1e-3)
    assert scores("mine.safetensors", "auto") == pytest.approx(expected, abs=0.02)

"""`continue_base`, from corrected rows to changed marks."""

import json
from pathlib import Path

import pytest
import tiny

import metaphor_allennlp
from metaphor_allennlp.detection.engines import packed
from metaphor_allennlp.shipping.packing import archives

NOUNS = ["tax", "war", "idea", "plan", "debt"]


def test_corrections_stick_and_other_words_stay(allennlp, roberta, tagger):
    packed.save(archives.pack(archives.load(tagger)), Path("start.safetensors"))
    texts = [f"The {noun} grew." for noun in NOUNS]

    def read(model):
        return [
            found[0] for found in metaphor_allennlp.load(model, precision="float32").pipe(texts)
        ]

    before = read("start.safetensors")
    wanted = [1 - each.tags[2] for each in before]
    rows = [f"{text},grew,{label}" for text, label in zip(texts, wanted, strict=True)]
    Path("mine.csv").write_text("\n".join(["sentence,target,label", *rows]).replace(".", " ."))
    config = tiny.config("continue_base", roberta, **{"trainer.num_epochs": 30})
    config |= {"train_data_path": "mine.csv", "validation_data_path": None, "test_data_path": None}
    config["model"] |= {"pretrained_file": "start.safetensors", "teacher": {"itself": True}}
    config["trainer"] |= {"no_grad": [], "checkpointer": None}
    config["trainer"]["optimizer"]["lr"] = 0.004
    Path("mine.json").write_text(json.dumps(config))
    status, output, _ = allennlp("train", "mine.json", "-s", "run")
    assert status == 0 and "5 of your 5 corrections stuck." in output
    assert "Rows held out (1 words): accuracy 0.000 before" in output
    assert "All rows, once trained on (5 words): accuracy 0.000 before, 1.000 after" in output
    after = read("run")
    assert [each.tags[2] for each in after] == wanted
    for first, later in zip(before, after, strict=True):
        assert later.scores[0] == pytest.approx(first.scores[0], abs=0.1)

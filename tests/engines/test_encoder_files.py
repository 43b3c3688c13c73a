import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.numpy
import tiny
import transformers

import metaphor_allennlp
from metaphor_allennlp import MetaphorError
from metaphor_allennlp.engines.encoder_files import encoder_folder
from metaphor_allennlp.experiments import runs


def test_a_hub_that_never_answers(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_ETAG_TIMEOUT": "1",
            "HF_HUB_OFFLINE": "0",
        }
        program = (
            "from metaphor_allennlp.engines.encoder_files import *; encoder_folder('some/encoder')"
        )
        command = [sys.executable, "-c", program]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, timeout=120)
    assert b"ReadTimeout" in done.stderr and b"hf download some/encoder" in done.stderr


def test_a_folder_that_is_no_encoder(tmp_path):
    with pytest.raises(MetaphorError, match="needs config.json and model.safetensors"):
        encoder_folder(str(tmp_path))


@pytest.mark.parametrize("precision", ["auto", "float32"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("tokenizer", "needs tokenizer.json"),
        ("shard", r"needs model-00002-of-0000\d.safetensors"),
        ("weight", "lack encoder.layer.1.output.dense.weight"),
        ("cut", "damaged"),
    ],
)
def test_an_encoder_with_a_part_missing(tagger, roberta, tmp_path, precision, fault, message):
    folder = Path(shutil.copytree(roberta, tmp_path / "encoder"))
    weights = folder / "model.safetensors"
    if fault == "tokenizer":
        (folder / "tokenizer.json").unlink()
    elif fault == "shard":
        weights.unlink()
        transformers.AutoModel.from_pretrained(roberta).save_pretrained(
            folder, max_shard_size="15KB"
        )
        next(folder.glob("model-00002-*")).unlink()
    elif fault == "weight":
        arrays = safetensors.numpy.load(weights.read_bytes())
        del arrays["encoder.layer.1.output.dense.weight"]
        weights.write_bytes(safetensors.numpy.save(arrays))
    else:
        weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(MetaphorError, match=message):
        metaphor_allennlp.load(tagger, encoder=folder, precision=precision)


def test_every_command_can_follow_an_encoder_that_has_moved(allennlp, bert, tmp_path):
    runs.train(tiny.config("bilstm_ve", str(shutil.copytree(bert, tmp_path / "a"))), Path("run"))
    Path("in.jsonl").write_text('{"sentence": "It sank."}')
    commands = [("predict", "run", "in.jsonl"), ("evaluate", "run", tiny.VERBS)]
    before = [allennlp(*command)[:2] for command in commands]
    Path("a").rename("b")
    for command, result in zip(commands, before, strict=True):
        errors = allennlp(*command)[2]
        assert "if it has moved" in errors and "--encoder" in errors and "download" not in errors
        assert allennlp(*command, "--encoder", "b")[:2] == result

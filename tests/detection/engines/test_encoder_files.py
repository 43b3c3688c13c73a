import http.server
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

import huggingface_hub
import pytest
import safetensors.numpy
import tiny
import transformers

import metaphor_allennlp
from metaphor_allennlp import MetaphorError, MetaphorWarning
from metaphor_allennlp.detection.engines import encoder_files
from metaphor_allennlp.detection.engines.encoder_files import encoder_folder
from metaphor_allennlp.experiments import runs


def test_a_hub_that_never_answers(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_ETAG_TIMEOUT": "1",
            "HF_HUB_OFFLINE": "0",
        }
        module = "metaphor_allennlp.detection.engines.encoder_files"
        program = f"from {module} import *; encoder_folder('some/encoder')"
        command = [sys.executable, "-c", program]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, timeout=120)
    assert b"ReadTimeout" in done.stderr and b"hf download some/encoder" in done.stderr


@pytest.mark.parametrize("refusals", [1, 99])
def test_a_hub_that_limits_requests(roberta, tmp_path, monkeypatch, refusals):
    statuses = iter([429] * refusals)

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(next(statuses, 200))
            self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()

    def download(name, local_files_only=False, **_):
        return tmp_path if local_files_only else roberta

    with http.server.HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/config.json"
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *_, **__: address)
        monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(encoder_files, "_PAUSES", (0, 0))
        with pytest.warns(MetaphorWarning, match="the hub is busy"):
            if refusals == 1:
                assert encoder_folder("busy/once") == Path(roberta)
            else:
                with pytest.raises(MetaphorError, match="limiting .*429.*try again") as caught:
                    encoder_folder("busy/always")
                assert "check the name" not in str(caught.value)
        server.shutdown()


def test_a_folder_that_is_no_encoder(tmp_path):
    with pytest.raises(MetaphorError, match="needs config.json and model.safetensors"):
        encoder_folder(str(tmp_path))


@pytest.mark.parametrize("precision", ["auto", "bfloat16"])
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

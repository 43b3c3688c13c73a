"""Models that are shared: what an archive gives away, and loading one from a hub on loopback."""

import hashlib
import io
import json
import shutil
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import tiny
from huggingface_hub import constants

import metaphor_allennlp
from metaphor_allennlp import MetaphorError
from metaphor_allennlp.detection.engines import hub_models, packed
from metaphor_allennlp.shipping.packing import archives


def scores(model, **options):
    return metaphor_allennlp.load(model, precision="float32", **options)("Taxes bit us")[0].scores


def test_an_archive_holds_no_path_of_its_author(tagger, roberta, tmp_path, monkeypatch):
    with tarfile.open(tagger / "model.tar.gz") as archive:
        assert {member.uname for member in archive} == {""}
        content = b"".join(archive.extractfile(each).read() for each in archive if each.isfile())
    for folder in (Path(roberta).parent, tiny.FIXTURES):
        assert str(folder) in (tagger / "config.json").read_text()
        assert bytes(folder) not in content

    moved = shutil.copy(tagger / "model.tar.gz", tmp_path)
    assert scores(moved) == scores(tagger)
    monkeypatch.setattr("platformdirs.user_data_path", lambda _: tmp_path)  # Another machine.
    with pytest.raises(MetaphorError, match="--encoder"):
        archives.load(moved)
    assert scores(moved, encoder=roberta) == scores(tagger)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        _, owner, name, _, revision, file = self.path.split("/")
        files = self.server.repositories.get(f"{owner}/{name}")
        content = (files or {}).get(file)
        self.send_response(429 if name == "busy" else 404 if content is None else 200)
        if content is None and name != "busy":
            self.send_header("X-Error-Code", "RepoNotFound" if files is None else "EntryNotFound")
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(content or b"").hexdigest())
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *_):
        """Keep the test's output clean."""


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.repositories, server.asked = {}, []
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
        hub_models.fetch.cache_clear()


def test_a_model_loads_by_its_name_and_is_fetched_once(hub, tagger):
    packed.save(archives.pack(archives.load(tagger)), Path("mine.safetensors"))
    hub.repositories["ann/packed"] = {"model.safetensors": Path("mine.safetensors").read_bytes()}
    archive = (tagger / "model.tar.gz").read_bytes()
    hub.repositories["ann/run"] = {"model.tar.gz": archive, "config.json": b"{}"}
    assert scores("ann/packed") == scores("mine.safetensors")
    assert scores("hf://ann/run@v2") == scores(tagger)
    assert "/ann/run/resolve/v2/model.tar.gz" in hub.asked

    hub.asked.clear()
    hub_models.fetch.cache_clear()
    assert scores("ann/packed") == scores("mine.safetensors")
    Path("mine").mkdir()
    for mistyped in ("runs/absent", "mine/absent", "other/absent.safetensors"):
        with pytest.raises(MetaphorError, match="no such"):
            scores(mistyped)
    assert hub.asked == []


def test_a_model_from_the_hub_is_checked_as_any_stranger_is(hub, tagger, allennlp, monkeypatch):
    model = archives.pack(archives.load(tagger))
    model.config["model"]["head"]["activation"] = {"type": "os.mkdir", "path": "ran"}
    packed.save(model, Path("bad.safetensors"))
    with tarfile.open(fileobj=(escaping := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("../outside"), io.BytesIO())
    hub.repositories |= {
        "bo/code": {"model.safetensors": Path("bad.safetensors").read_bytes()},
        "bo/escapes": {"model.tar.gz": escaping.getvalue()},
        "bo/encoder": {"model.safetensors": b"weights", "config.json": json.dumps({}).encode()},
        "bo/huge": {"model.tar.gz": bytes(2000)},
    }
    Path("text.txt").write_text("Taxes bit us.")
    for name, cause in (
        ("code", "would import os.mkdir"),
        ("escapes", "refused"),
        ("encoder", "holds neither"),
        ("absent", "the hub has no such model"),
        ("busy", "limiting requests"),
    ):
        status, _, errors = allennlp("detect", "text.txt", "--model", f"bo/{name}")
        assert status == 1 and cause in errors
    assert not Path("ran").exists()
    monkeypatch.setattr(hub_models, "MAX_GIGABYTES", 1e-6)
    assert "is over" in allennlp("detect", "text.txt", "--model", "bo/huge")[2]

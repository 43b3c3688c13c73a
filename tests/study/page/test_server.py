"""What the server of `allennlp serve` lets in, and what it reaches."""

import threading
from contextlib import closing
from pathlib import Path

import fake_marks
import pytest
from server_client import Client

from metaphor_allennlp import run_study
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.study.labels import read_labels
from metaphor_allennlp.study.page.server import app, uploads
from metaphor_allennlp.study.page.server.listening import Server

pytestmark = pytest.mark.filterwarnings("ignore::metaphor_allennlp.core.errors.MetaphorWarning")

LABEL = {"file": "a.txt", "sentence": "It grew.", "word_start": 3, "word": "grew", "coder": "Ann"}


@pytest.fixture
def engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return fake_marks.install(monkeypatch)


@pytest.fixture
def client(engine):
    return Client(Path("study"))


def files_under(folder="."):
    return sorted(path.as_posix() for path in Path(folder).rglob("*") if path.is_file())


def test_it_listens_on_loopback_alone_with_a_new_token_each_time(tmp_path):
    with closing(Server(tmp_path)) as first, closing(Server(tmp_path)) as second:
        assert first.address[0] == second.address[0] == "127.0.0.1"
        assert len({server.url.partition("token=")[2] for server in (first, second)}) == 2
        with pytest.raises(MetaphorError, match="is in use"):
            Server(tmp_path, first.address[1])


@pytest.mark.parametrize(
    ("headers", "token"),
    [
        ({"Authorization": ""}, ""),
        ({"Authorization": "Bearer sécret"}, "secre"),
        ({"Host": "elsewhere.test:8000"}, "secret"),
        ({"Host": "127.0.0.1:8001"}, "secret"),
        ({"Origin": "http://elsewhere.test"}, "secret"),
        ({"Origin": "http://127.0.0.1:8001"}, "secret"),
        ({"Origin": "null"}, "secret"),
    ],
)
def test_every_route_wants_the_token_and_its_own_host_and_origin(client, headers, token):
    for rule in client.app.url_map.iter_rules():
        method = "POST" if "POST" in rule.methods else "GET"
        answer = client.ask(f"{rule.rule}?token={token}", headers, method=method, json={})
        assert answer.status_code == 403, rule
    allowed = client.ask("/?token=secret", {"Origin": "http://127.0.0.1:8000"})
    assert allowed.status_code == 200 and allowed.headers["Cache-Control"] == "no-store"


def test_it_reaches_no_file_outside_its_folder(client, tmp_path):
    Path("outside").mkdir()
    Path("outside/own.txt").write_text("Mine.")
    for path in ("../../../outside/own.txt", str(tmp_path / "outside/own.txt"), "", ".", "a\0b"):
        assert client.upload(path).status_code == 400
        assert client.ask("/api/remove", json={"kind": "texts", "path": path}).status_code == 400
    assert client.upload("own.txt", kind="../../outside").status_code == 400
    assert client.upload("a.txt").status_code == 200
    for path in ("/uploads/texts/a.txt", "/static/frame.html", "/../outside/own.txt"):
        assert client.ask(f"{path}?token=secret").status_code == 404
    assert "must be one of" in client.ask("/api/run", json={"model": "../outside"}).json["error"]
    assert files_under() == ["outside/own.txt", "study/uploads/texts/a.txt"]

    Path("study/uploads/texts/link").symlink_to(tmp_path / "outside")
    Path("study/labels.jsonl").symlink_to(tmp_path / "outside/own.txt")
    assert client.upload("link/own.txt").status_code == 400
    assert "outside" in client.ask("/api/run", json={"model": "mini"}).json["error"]
    assert client.ask("/api/labels", json={"labels": [LABEL | {"label": 1}]}).status_code == 400
    assert Path("outside/own.txt").read_text() == "Mine."


def test_uploads_are_limited_and_none_is_lost(engine, monkeypatch):
    for name, limit in {"LARGEST_FILE": 10, "MOST_BYTES": 15, "MOST_FILES": 2}.items():
        monkeypatch.setattr(uploads, name, limit)
    monkeypatch.setattr(app, "LARGEST_JSON", 50)
    client = Client(Path("study"))
    sent = [("a", 11), ("a", 10), ("b", 6), ("b", 1), ("c", 1), ("b", 1), ("b", 2)]
    answers = [client.upload(name, b"x" * size).status_code for name, size in sent]
    assert answers == [413, 200, 400, 200, 400, 200, 200]
    assert client.ask("/api/labels", json={"labels": [LABEL | {"label": 1}]}).status_code == 413
    client.ask("/api/remove", json={"kind": "texts", "path": "a"})
    assert client.ask("/api/folder").json["texts"] == ["b"]
    assert sorted(len(Path(name).read_bytes()) for name in files_under("study/removed")) == [1, 10]


def test_a_batch_with_a_bad_label_is_refused_whole(client):
    client.upload("a.txt")
    good, bad = LABEL | {"label": 1}, LABEL | {"label": 2}
    for labels in ([good, bad], [good, 7], "all"):
        assert client.ask("/api/labels", json={"labels": labels}).status_code == 400
    assert client.ask("/api/labels", json={"labels": [good]}).status_code == 200
    assert [label.coder for label in read_labels(Path("study"))] == ["Ann"]


def test_a_run_can_be_stopped_and_goes_on(client, engine, monkeypatch):
    for number in range(3):
        client.upload(f"{number}.txt", f"Plan {number} grew in a city. ".encode() * 50)
    jobs, report = client.workspace.jobs, client.workspace.jobs._report
    paused, resumed = threading.Event(), threading.Event()

    def pause_once(done, total):
        report(done, total)
        if done and not paused.is_set():
            paused.set()
            resumed.wait(60)

    monkeypatch.setattr(jobs, "_report", pause_once)
    client.ask("/api/run", json={"model": "mini"})
    assert paused.wait(60) and 0 < (job := client.ask("/api/job").json)["done"] < job["total"]
    assert "is running" in client.upload("late.txt").json["error"]
    client.ask("/api/stop", json={})
    resumed.set()
    assert client.finished() == {"state": "stopped"}
    engine.words_read = 0
    client.ask("/api/run", json={"model": "mini"})
    assert client.finished() == {"state": "done"} and engine.words_read < 3 * 350
    assert len(fake_marks.read_csv("study/texts.csv")) == 3


def test_a_study_of_other_files_opens_unchanged_and_cannot_be_replaced(client):
    Path("a.txt").write_text("It grew.")
    run_study("a.txt", folder="study")
    written = Path("study/groups.csv").stat().st_mtime_ns
    client.workspace.open()
    assert (
        client.finished() == {"state": "done"} and "It grew." in client.ask("/?token=secret").text
    )
    assert Path("study/groups.csv").stat().st_mtime_ns == written
    assert "made from other files" in client.upload("b.txt").json["error"]
    assert client.ask("/api/run", json={"model": "mini"}).status_code == 400

"""A language model as a coder, against a stand-in on loopback that is slow, busy and wrong."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import tiny
from fake_marks import BY_FOLDER, corrected, groups, read_csv, write_csv

from metaphor_allennlp.study.asking import channels

KEY = "a-secret-key"


def reply_to(body, finish="stop", change=lambda content: content):
    """It takes "grew" for literal, "ember" for dead, and all else for a game about time."""
    words = re.findall(r"(\w+)\{(\d+)\}", body["messages"][1]["content"])
    codes = {"source": "Game", "target": "time", "stance": "for"}
    found = {
        n: {"metaphor": w != "grew", "salience": 2 - (w == "ember"), **codes} for w, n in words
    }
    choice = {"message": {"content": change(json.dumps(found))}, "finish_reason": finish}
    return {"choices": [choice], "usage": {"total_tokens": 10}}


@pytest.fixture
def server(monkeypatch):
    """Its `turns` say what it does with the first requests: a status, or arguments for a reply."""
    monkeypatch.setattr(channels, "_FIRST_WAIT", 0.01)
    monkeypatch.setenv(channels.KEY, KEY)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with lock:
                made.seen.append((self.path, self.headers["Authorization"], body))
                turn = made.turns.pop(0) if made.turns else {}
                made.busy.append(made.busy[-1] + 1)
            time.sleep(0.01)
            with lock:
                made.busy.append(made.busy[-1] - 1)
            is_status = isinstance(turn, int)
            self.send_response(turn if is_status else 200)
            self.end_headers()
            self.wfile.write(json.dumps(KEY if is_status else reply_to(body, **turn)).encode())

        def log_message(self, *_):
            pass

    lock, made = threading.Lock(), ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    made.seen, made.turns, made.busy = [], [], [0]
    made.options = ("--llm", "stand-in", "--endpoint", f"http://127.0.0.1:{made.server_port}")
    threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
    yield made
    made.shutdown()
    made.server_close()


def test_its_labels_lie_between_ours_and_peoples_and_can_be_taken_out(study, allennlp, server):
    Path("book.csv").write_text('lemma,stance\n,"for, against"\n')
    study(*BY_FOLDER, "--codebook", "book.csv")
    sample = read_csv("out/sample.csv")
    assert "Labelled 170 of 170" in allennlp("ask", "out", *server.options, "--at-once", 2)[1]
    assert max(server.busy) <= 2 and server.seen[0][:2] == ("/v1/chat/completions", f"Bearer {KEY}")
    rows = read_csv("out/metaphors.csv")
    assert {(r["mapping"], r["stance"]) for r in rows if r["word"] == "sailed"} == {
        ("TIME IS A CONTEST", "for")
    }
    assert {r["mapping"] for r in rows if r["word"] == "ember"} == {""}
    assert (groups()["doves"]["metaphors"], groups()["doves"]["checked_metaphors"]) == ("141", "0")
    methods = Path("out/methods.txt").read_text("utf-8")
    assert re.search(r"stand-in \(prompt \w{12}\) coded 170 .* not checked manually", methods)
    assert read_csv("out/sample.csv") == sample
    write_csv("untouched.csv", rows)
    assert "corrects nothing" in study(*BY_FOLDER, "--checked", "untouched.csv")

    write_csv("ann.csv", [row | {"coder": "a"} for row in corrected(read_csv("out/words.csv"))])
    study("out", "--checked", "ann.csv")
    doves = groups()["doves"]
    assert (doves["metaphors"], doves["precision"], doves["recall"]) == ("99", "0.411", "0.697")
    assert (doves["llm_precision"], doves["llm_recall"]) == ("0.298", "0.424")
    assert not Path("out/agreement.csv").exists()
    study("out", folder="copy")
    allennlp("ask", "out", "--remove")
    assert "time" in {row["target"] for row in read_csv("copy/mappings.csv")}
    assert "time" not in {row["target"] for row in read_csv("out/mappings.csv")}


def test_a_bad_answer_makes_no_label_and_no_good_one_is_paid_for_twice(study, allennlp, server):
    study(*BY_FOLDER)
    changes = [
        lambda c: c[:-5],
        lambda c: c.replace("Game", "x"),
        lambda c: c.replace("1", "99", 1),
    ]
    server.turns += [
        429,
        503,
        {"finish": "length"},
        *({"change": each} for each in changes),
        {},
        401,
    ]
    options = ("ask", "out", *server.options, "--at-once", 1, "--group", "Doves")
    status, _, errors = allennlp(*options)
    assert status == 1 and "answered 401; set OPENAI_API_KEY" in errors
    answered = server.seen[6][2]
    server.seen.clear()
    server.turns[:] = [400, {"finish": "length"}, *({"change": each} for each in changes)]
    errors = allennlp(*options)[2]
    for fault in ("refused", "cut short", "malformed", "with an unknown code", "not about its own"):
        assert f"1 {fault}" in errors
    assert answered not in [body for *_, body in server.seen]
    server.seen.clear()
    assert "Labelled 69 of 69" in allennlp(*options)[1] and len(server.seen) == 5
    stored = b"".join(path.read_bytes() for path in Path("out").glob("*.*"))
    assert KEY not in errors and KEY.encode() not in stored
    server.turns[:] = [{"finish": "length"}]
    status, _, errors = allennlp("ask", "out", *server.options, "--group", "hawks", "--limit", 1)
    assert status == 1 and "no answer could be used: 1 cut short" in errors


def test_no_text_leaves_the_machine_unasked(study, allennlp, monkeypatch):
    monkeypatch.setattr(channels, "from_server", None)
    study(*BY_FOLDER)
    assert "give one of --endpoint" in allennlp("ask", "out", "--llm", "x")[2]
    errors = allennlp("ask", "out", "--llm", "x", "--endpoint", "https://llm.example/v1")[2]
    assert re.search(r"[\d,]+ words of your texts would go to llm.example.* give --yes", errors)


def test_a_data_set_through_batch_files_is_scored(allennlp):
    Path("mine.txt").write_text("Judge. $targets")
    options = ("ask", tiny.VERBS, "--llm", "x", "--prompt", "mine.txt", "--output-file", "a.csv")
    assert allennlp(*options, "--write-batch", "asks.jsonl")[0] == 0
    requests = list(map(json.loads, Path("asks.jsonl").read_text().splitlines()))
    assert requests[0]["body"]["messages"][0]["content"].startswith("Judge. action and events;")
    replies = [
        {"custom_id": r["custom_id"], "response": {"body": reply_to(r["body"])}} for r in requests
    ]
    Path("replies.jsonl").write_text("\n".join(map(json.dumps, replies)))
    assert (
        "line 1: expected a batch's answer" in allennlp(*options, "--read-batch", "asks.jsonl")[2]
    )
    assert "Labelled 12 of 12" in allennlp(*options, "--read-batch", "replies.jsonl")[1]
    allennlp("score", tiny.VERBS, "a.csv", "--output-file", "scores.json")
    assert json.loads(Path("scores.json").read_text())["recall"] == 1

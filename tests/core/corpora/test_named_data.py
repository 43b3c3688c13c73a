import gzip
import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora import downloads, folds
from metaphor_allennlp.core.corpora.named import read_sentences

MOHX = "mohx/MOH-X_formatted_svo_cleaned.csv"
CONTENT = b"verb,sentence,verb_idx,label\r\nclimb,Prices climbed .,1,1\r\n"


def zipped_vectors():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("glove.6B.50d.txt", "the 0.418000 -1.0\n")
    return stream.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        bodies = {"/whole": CONTENT, "/cut": CONTENT, "/altered": CONTENT + b"!"}
        body = (bodies | {"/vectors": zipped_vectors()}).get(self.path)
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        self.wfile.write(body[:10] if self.path == "/cut" else body or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch, empty_cache):
    """Points one stored file at a server on loopback."""
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.delenv("METAPHOR_DATA", raising=False)
    monkeypatch.delenv("METAPHOR_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def point(route, name=MOHX, content=CONTENT, recipe=None):
        url = f"http://127.0.0.1:{server.server_port}/{route}"
        file = downloads.StoredFile(name, hashlib.sha256(content).hexdigest(), url, recipe)
        monkeypatch.setattr(downloads, "manifest", lambda: {name: file})

    yield point
    server.shutdown()
    server.server_close()


def test_fetch_then_verify(serve, allennlp, empty_cache):
    serve("whole")
    assert allennlp("data", "verify", "mohx")[0] == 1
    status, output, _ = allennlp("data", "fetch", "mohx")
    assert status == 0 and "Mohammad et al. 2016" in output and "terms:" in output
    serve("gone")
    assert read_sentences("mohx")[0].words == ("Prices", "climbed", ".")
    assert allennlp("data", "verify", "mohx")[0] == 0

    (empty_cache / "data" / MOHX).write_bytes(CONTENT.replace(b"1,1", b"1,0"))
    assert allennlp("data", "verify", "mohx")[0] == 1
    with pytest.raises(MetaphorError, match="does not match its checksum"):
        read_sentences("mohx")


@pytest.mark.parametrize(
    ("route", "message"), [("cut", "failed"), ("altered", "checksum"), ("gone", "HTTP 404")]
)
def test_a_bad_download_leaves_nothing(serve, empty_cache, route, message):
    serve(route)
    with pytest.raises(MetaphorError, match=message):
        read_sentences("mohx")
    assert not list(empty_cache.rglob("*"))


def test_offline_forbids_downloads(serve, monkeypatch):
    serve("whole")
    monkeypatch.setenv("METAPHOR_OFFLINE", "1")
    with pytest.raises(MetaphorError, match="METAPHOR_OFFLINE"):
        read_sentences("mohx")


def test_a_file_is_rebuilt_from_a_download(serve):
    serve("vectors", "vectors.txt.gz", b"the 0.418 -1\n", "glove-100k")
    assert gzip.decompress(downloads.fetch("vectors.txt.gz").read_bytes()) == b"the 0.418 -1\n"


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(MetaphorError, match="did you mean vua18/dev"):
        read_sentences("vua18/val")


def test_the_sample_splits_into_disjoint_parts():
    parts = [{row.words for row in read_sentences(f"sample/{part}")} for part in folds.PARTS]
    assert [len(part) for part in parts] == [320, 40, 40]
    assert len(set.union(*parts)) == 400


@pytest.mark.parametrize("scheme", folds.SCHEMES)
def test_every_row_is_tested_once(scheme):
    numbers = folds.make_folds(read_sentences("sample"), scheme)
    assert sorted(number for fold in numbers for number in fold) == list(range(400))


def test_lemma_folds_keep_a_lemma_on_one_side():
    rows = read_sentences("sample")
    numbers = folds.make_folds(rows, "lemma")
    parts = [{r.targets[0].lemma for r in folds.select(rows, numbers, 9, p)} for p in folds.PARTS]
    assert [len(part) for part in parts] == [80, 10, 10]
    assert len(set.union(*parts)) == 100

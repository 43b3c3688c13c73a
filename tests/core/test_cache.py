"""Using a model leaves no trace of a text in the cache, and old traces are removed."""

import stat
from pathlib import Path

import diskcache
import numpy
import pytest
import tiny

import metaphor_allennlp
from metaphor_allennlp.core.cache import secure_cache
from metaphor_allennlp.core.vector_cache import VectorCache, _checksum
from metaphor_allennlp.experiments import runs


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("precision", ["auto", "float32", "bfloat16"])
def test_marking_a_text_writes_nothing(tagger, empty_cache, precision):
    detector = metaphor_allennlp.load(tagger, precision=precision)
    before = contents(empty_cache)
    assert detector("The whistleblower unearthed a scandal.")[0].scores[0] is not None
    assert contents(empty_cache) == before


def test_a_frozen_encoder_stores_only_what_it_trains_on(allennlp, bert, empty_cache):
    runs.train(tiny.config("bilstm_bert", bert), Path("run"))
    Path("in.jsonl").write_text('{"sentence": "The whistleblower unearthed a scandal."}')
    with diskcache.Cache(empty_cache / "encodings", sqlite_journal_mode="truncate") as store:
        trained_on = list(store)
        assert trained_on and allennlp("predict", "run", "in.jsonl")[0] == 0
        assert list(store) == trained_on
    assert mode(empty_cache) == mode(empty_cache / "encodings") == 0o700


def test_what_earlier_releases_stored_of_texts_is_removed(empty_cache):
    content = numpy.ones(8, "float16").tobytes()
    kept = ["a" * 64, ascii(("b" * 64, ("secret", "training", "sentence")))]
    with diskcache.Cache(empty_cache / "encodings") as store, store.transact():
        for key in (*kept, *(ascii(("c" * 32 + " revision", f"secret{n}")) for n in range(300))):
            store[key] = _checksum(content) + content
    with diskcache.Cache(empty_cache / "marks") as store:
        store["short"], store["long"] = b"secret", b"secret" * 10_000
    empty_cache.chmod(0o755)

    secure_cache()
    assert not any(b"secret" in each for each in contents(empty_cache).values())
    assert [path.name for path in empty_cache.iterdir()] == ["encodings"]
    assert mode(empty_cache) == 0o700
    cache = VectorCache()
    assert [cache.get(key).sum() for key in kept] == [8, 8] and len(cache._store) == 2


def test_a_folder_with_other_uses_keeps_its_files_and_its_mode(empty_cache):
    diskcache.Cache(empty_cache / "marks").close()
    own = [empty_cache / "notes.txt", empty_cache / "marks" / "essays.csv"]
    for path in own:
        path.touch()
    empty_cache.chmod(0o755)
    secure_cache()
    assert set(contents(empty_cache)) == set(own) and mode(empty_cache) == 0o755

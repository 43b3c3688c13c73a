import sqlite3
import subprocess
import sys
import threading

import diskcache
import numpy
import pytest

from metaphor_allennlp import MetaphorWarning
from metaphor_allennlp.core.vector_cache import VectorCache


def test_the_cache_keeps_to_its_cap(empty_cache, monkeypatch):
    monkeypatch.setenv("METAPHOR_CACHE_GB", "0.001")
    cache = VectorCache()
    for number in range(200):
        cache.put({str(number): numpy.zeros(10_000)})
    assert cache.get("0") is None and cache.get("199") is not None
    assert cache._store.volume() < 1.1e6


def test_a_damaged_entry_counts_as_missing(empty_cache):
    (cache := VectorCache()).put({"key": numpy.ones(8)})
    with sqlite3.connect(empty_cache / "encodings" / "cache.db") as database:
        database.execute("UPDATE Cache SET value = substr(value, 1, 12)")
    assert cache.get("key") is None


def test_opening_waits_for_another_run_that_is_writing(empty_cache, monkeypatch):
    """The other run takes the lock after each step that makes a table, an index or a trigger."""
    VectorCache().put({"key": numpy.ones(8)})
    path, patient = empty_cache / "encodings" / "cache.db", diskcache.Cache._sql_retry.fget

    def interrupted(cache):
        def execute(statement, *values):
            cursor = patient(cache)(statement, *values)
            if statement.startswith("CREATE"):
                other = sqlite3.connect(path, check_same_thread=False)
                other.execute("BEGIN EXCLUSIVE")
                threading.Timer(0.05, other.close).start()
            return cursor

        return execute

    monkeypatch.setattr(diskcache.Cache, "_sql_retry", property(interrupted))
    assert VectorCache().get("key").tolist() == [1] * 8


WRITER = """
import itertools, numpy
from metaphor_allennlp.core.vector_cache import VectorCache
cache = VectorCache()
for n in itertools.count():
    cache.put({str(n % 50): numpy.full((20000,), n % 50)})
    if n == 60:
        print(flush=True)
"""


def test_two_writers_killed_at_work_leave_whole_entries(empty_cache):
    command = [sys.executable, "-c", WRITER]
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    started = [writer.stdout.readline() for writer in writers]
    for writer in writers:
        writer.kill()
        writer.communicate()
    assert all(started)
    cache = VectorCache()
    assert all(cache.get(str(n)).tolist() == [n] * 20000 for n in range(50))


def test_a_cache_from_before_stops_using_the_write_ahead_log(empty_cache):
    diskcache.Cache(empty_cache / "encodings").close()
    (cache := VectorCache()).put({"key": numpy.ones(8)})
    assert cache.get("key").sum() == 8
    assert not list(empty_cache.glob("encodings/*-wal"))


def test_a_cache_that_cannot_be_used_gives_one_warning(empty_cache):
    (empty_cache / "encodings").mkdir(parents=True)
    (empty_cache / "encodings" / "cache.db").mkdir()
    with pytest.warns(MetaphorWarning, match="goes on without it") as caught:
        (cache := VectorCache()).put({"key": numpy.ones(8)})
        assert cache.get("key") is None
    assert len(caught) == 1

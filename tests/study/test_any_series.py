"""No series of changes, by the command or the server, loses anything or leaves a stale result."""

import multiprocessing
import os
import sys
from itertools import count
from pathlib import Path

import pytest
from fake_marks import read_csv, write_csv
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from server_client import Client

from metaphor_allennlp import run_study, update_study

pytestmark = [
    pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
    pytest.mark.skipif(not hasattr(os, "fork"), reason="a run is killed in a forked process"),
]

TEXTS = Path("out/uploads/texts")
FORM = {"model": "mini", "group_by": "folder"}
FILE_EVENTS = {"open", "os.rename", "os.remove", "os.mkdir", "sqlite3.connect"}
KILLED = 9


class User:
    """Each public method is a step, and takes a number that varies it."""

    def __init__(self):
        self.numbers, self.texts, self.rejected = count(), {}, {}
        self.client = Client(Path("out"))
        for number in range(4):
            self._upload(f"{'ab'[number % 2]}/first{number}.txt", self._sentence())
        self._ask("/api/run", FORM)

    def _sentence(self):
        return f"The bank sailed in year {next(self.numbers)}."

    def _upload(self, name, text):
        assert self.client.upload(name, text.encode()).status_code == 200
        self.texts[name] = text

    def _ask(self, path, body):
        assert self.client.ask(path, json=body).status_code == 200
        assert self.client.finished() == {"state": "done"}

    def _some_text(self, n):
        return sorted(self.texts)[n % len(self.texts)]

    def _rejection(self, n):
        rows = [row for row in read_csv("out/words.csv") if row["word"] == "sailed"]
        row = rows[n % len(rows)] | {"label": "0", "coder": "ann"}
        self.rejected[row["sentence"]] = row
        return row

    def rerun(self, n):
        if n % 2:
            self._ask("/api/run", FORM)
        else:
            run_study(TEXTS.resolve(), folder="out", model="mini", group_by="folder")

    def update(self, n):
        self._ask("/api/update", {}) if n % 2 else update_study("out")

    def add(self, n):
        self._upload(f"{'abc'[n % 3]}/{len(self.texts)}.txt", self._sentence())
        self.rerun(n)

    def edit(self, n):
        name = self._some_text(n)
        self._upload(name, f"{self._sentence()} {self.texts[name]}")
        self.rerun(n)

    def move(self, n):
        name = self._some_text(n)
        self.client.ask("/api/remove", json={"kind": "texts", "path": name})
        self._upload(f"{'abc'[n % 3]}/moved{next(self.numbers)}.txt", self.texts.pop(name))
        self.rerun(n)

    def regroup(self, _):
        run_study("out", folder="out", forget="group_by")
        run_study("out", folder="out", group_by="folder")

    def label_in_a_sheet(self, n):
        write_csv(sheet := f"sheet{next(self.numbers)}.csv", [self._rejection(n)])
        run_study("out", folder="out", checked=sheet)
        Path(sheet).unlink()

    def label_on_the_page(self, n):
        row = self._rejection(n)
        label = {key: row[key] for key in ("file", "sentence", "word", "coder")}
        label |= {"word_start": int(row["word_start"]), "label": 0}
        assert self.client.ask("/api/labels", json={"labels": [label]}).status_code == 200
        self.update(n)

    def kill(self, n):
        """Edit a text, end the run's process at its nth use of the study's files, and run again."""
        name = self._some_text(n)
        self._upload(name, f"{self.texts[name]} {self._sentence()}")
        process = multiprocessing.get_context("fork").Process(target=self._run_until, args=[n])
        process.start()
        process.join()
        assert process.exitcode in (0, KILLED)
        self.client = Client(Path("out"))
        self.rerun(n)
        return process.exitcode == KILLED

    def _run_until(self, last):
        uses = count()

        def watch(event, arguments):
            if event in FILE_EVENTS and "out/" in str(arguments[0]) and next(uses) == last:
                os._exit(KILLED)

        sys.addaudithook(watch)
        self.rerun(0)


def results(folder):
    words = read_csv(f"{folder}/words.csv")
    checked = {(row["sentence"], row["label"]) for row in words if row["checked"] == "1"}
    tables = (read_csv(f"{folder}/{name}.csv") for name in ("mappings", "keyness", "rates"))
    return checked, {row["sentence"] for row in words}, *tables


def assert_nothing_is_lost(user, fresh):
    checked, sentences, *_ = found = results("out")
    assert checked == {(sentence, "0") for sentence in user.rejected} != set()
    assert len(sentences) == sum(text.count(".") for text in user.texts.values())
    write_csv("all.csv", list(user.rejected.values()))
    run_study(TEXTS.resolve(), folder=fresh, model="mini", group_by="folder", checked="all.csv")
    assert found == results(fresh)


STEPS = [name for name in vars(User) if not name.startswith("_")]


@settings(max_examples=8, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 99)), min_size=3, max_size=6))
@example([(step, number) for number, step in enumerate(STEPS)])
def test_any_series_gives_what_a_fresh_study_does(engine, tmp_path_factory, steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("series"))
        user = User()
        for place, (step, number) in enumerate([("label_in_a_sheet", 0), *steps]):
            getattr(user, step)(number)
            assert_nothing_is_lost(user, f"fresh{place}")


def test_a_kill_anywhere_in_a_run_loses_nothing(engine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = User()
    user.label_on_the_page(1)
    for moment in range(0, 300, 5):
        was_killed = user.kill(moment)
        assert_nothing_is_lost(user, f"fresh{moment}")
        if not was_killed:
            break
    assert moment > 40 and not was_killed

"""The marks that a study's folder keeps."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from fake_marks import BY_FOLDER, groups

from metaphor_allennlp.study.inputs import study_file


def batches():
    with closing(sqlite3.connect("out/marks.sqlite")) as marks:
        return [content for (content,) in marks.execute("SELECT content FROM batches")]


def test_a_text_that_leaves_the_study_leaves_its_folder(study):
    Path("speeches/doves/own.txt").write_text("The zeppelin sailed.")
    study(*BY_FOLDER)
    assert any(b"zeppelin" in zlib.decompress(each) for each in batches())
    Path("speeches/doves/own.txt").unlink()
    study(*BY_FOLDER)
    assert not any(b"zeppelin" in zlib.decompress(each) for each in batches())


def test_a_new_text_leaves_the_other_batches_as_they_are(study, monkeypatch):
    monkeypatch.setattr(study_file, "_TOKENS_IN_A_BATCH", 400)
    study(*BY_FOLDER)
    before = batches()
    Path("speeches/doves/own.txt").write_text("The zeppelin sailed.")
    study(*BY_FOLDER)
    assert len(before) > 2 and batches()[:-1] == before


def test_the_small_batches_that_marking_leaves_are_joined(study, monkeypatch):
    study(*BY_FOLDER, folder="direct")
    monkeypatch.setattr(study_file, "_SECONDS_BETWEEN_COMMITS", -1)
    study(*BY_FOLDER)
    study("out")
    assert len(batches()) == 1
    assert Path("out/words.csv").read_bytes() == Path("direct/words.csv").read_bytes()


def test_damaged_marks_are_named_and_can_be_made_again(allennlp, study):
    study(*BY_FOLDER)
    before = groups()
    with closing(sqlite3.connect("out/marks.sqlite")) as marks, marks:
        marks.execute("UPDATE batches SET content = substr(content, 1, 99)")
    status, _, message = allennlp("study", "out", "-s", "out")
    assert status == 1 and "are missing" in message
    study(*BY_FOLDER)
    study("out")
    assert groups() == before

"""The table of words, and what a new column needs."""

import csv
import json
from pathlib import Path

import conllu
import fake_engine
import pytest

import metaphor_allennlp
from metaphor_allennlp.core.formats.json_lines import read_saved
from metaphor_allennlp.core.marks.columns import COLUMNS, Column
from metaphor_allennlp.detection import detector
from metaphor_allennlp.detection.engines.capabilities import Capabilities

TEXT = "Prices soared up. We will take a plunge."


class EngineWithThreeMoreHeads(fake_engine.Engine):
    def _columns(self, words, explain):
        found = fake_engine.Engine(fake_engine.ENGLISH)._columns(words, explain)
        before = [index - 1 if index else None for index in range(len(words))]
        return found | {"mood": ["dark"] * len(words), "force": [1 / 3] * len(words), "on": before}


@pytest.fixture
def new_columns(monkeypatch):
    declared = (
        Column("mood", "text", "the mood", "content metaphors", listed_as="moods", keyness=True),
        Column("force", "number", "the force", "metaphors", digits=2),
        Column("on", "word", "the word before", "metaphors"),
    )
    for column in declared:
        monkeypatch.setitem(COLUMNS, column.name, column)
    values = fake_engine.ENGLISH.values | {column.name: ["en"] for column in declared}
    engine = EngineWithThreeMoreHeads(Capabilities("en", ["en"], {"broad": 0.5}, values))
    fake_engine.install(monkeypatch, engine=engine)


def test_a_new_column_needs_only_its_head_and_its_declaration(allennlp, new_columns):
    Path("a.txt").write_text(TEXT)
    for name in ("a.csv", "a.jsonl", "a.conllu"):
        assert allennlp("detect", "a.txt", "--output-file", name)[0] == 0

    rows = list(csv.DictReader(Path("a.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["mood"], row["force"], row["on"]) for row in rows[:2]] == [
        ("dark", "0.33", "Prices"),
        ("", "0.33", "soared"),
    ]
    line = json.loads(Path("a.jsonl").read_text().splitlines()[0])
    assert (line["moods"], line["on"]) == ([None, "dark", None, None], [None, 0, 1, None])
    assert conllu.parse(Path("a.conllu").read_text())[0][1]["misc"]["Mood"] == "dark"

    (marked,), (read,) = metaphor_allennlp.load().mark([TEXT]), read_saved(Path("a.jsonl"))
    for name in ("mood", "force", "on", "expression"):
        assert read.column(name) == marked.column(name) and any(read.column(name))
    assert marked.sentences[1].records[4].values["on"] == "a"


def test_the_parts_of_a_long_text_join_to_the_same_table(new_columns, monkeypatch):
    text = f"{TEXT}\n\n" * 5 + "prices soared " * 40  # The end has no punctuation, and is cut.
    (whole,) = metaphor_allennlp.load().mark([text])
    monkeypatch.setattr(detector, "_CHARACTERS_IN_A_BLOCK", 30)
    assert len(list(next(metaphor_allennlp.load().stream([text])).parts)) > 4
    (joined,) = metaphor_allennlp.load().mark([text])
    assert joined.text == text and list(joined.rows()) == list(whole.rows())
    assert {row["on"] for row in whole.rows() if row["word"] == "soared"} == {"Prices", "prices"}

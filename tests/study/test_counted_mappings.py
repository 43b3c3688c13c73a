"""Which metaphors the mappings count, and under which names."""

import json
import re
from pathlib import Path

import fake_marks
import pytest
from fake_marks import write_csv

from metaphor_allennlp import MetaphorError, run_study
from metaphor_allennlp.study.outputs import methods

pytestmark = pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")


SUBJECTS = "The market climbed. The budget sailed. The bank attacked. The school grew in law."


def names(study):
    return {row["mapping"]: row["metaphors"] for row in study.mappings}


def test_findings_count_salient_metaphors_and_the_rates_count_all(posts, engine):
    usual = posts([{"text": SUBJECTS}], folder="out")
    assert list(names(usual)) == [
        "EDUCATION IS A PLANT",
        "MANAGING MONEY IS A JOURNEY",
        "MANAGING MONEY IS WAR",
    ]
    assert "with a salience from 0.5" in repr(usual) and "at least 0.5" in usual.methods
    read = engine.words_read
    every, few = (run_study("out", min_salience=level) for level in (0, 0.7))
    assert "PROSPERITY IS UP" in names(every) and len(names(few)) == 2
    assert [each.groups[0]["metaphors"] for each in (usual, every, few)] == [5, 5, 5]
    novel = posts([{"text": SUBJECTS}], folder="out", min_novelty=0)
    assert (novel.groups[0]["metaphors"], list(names(novel))) == (
        1,
        ["MANAGING MONEY IS A JOURNEY"],
    )
    assert run_study("out", min_novelty=-0.55).groups[0]["metaphors"] == 3
    assert engine.words_read == read


def test_marks_saved_without_salience_all_count(allennlp, engine):
    Path("a.txt").write_text(SUBJECTS)
    records = [
        json.loads(line)
        for line in allennlp("detect", "a.txt", "--format", "jsonl")[1].splitlines()
    ]
    assert records[0]["salience"] == [None, None, 0.2, None]
    old = ({key: each for key, each in record.items() if key != "salience"} for record in records)
    Path("old.jsonl").write_text("\n".join(map(json.dumps, old)))
    assert len(names(run_study("old.jsonl"))) == 4
    marked = allennlp("detect", "a.txt", "--min-salience", 0.7)[1]
    assert re.findall(r"\[\[(\w+)", marked) == ["sailed", "attacked"]


def test_only_mappings_need_the_model_to_be_sure(posts, engine, monkeypatch):
    monkeypatch.setitem(fake_marks.CHANCES, "sailed", 0.3)
    usual = posts([{"text": SUBJECTS}], folder="out")
    assert list(names(usual)) == ["EDUCATION IS A PLANT", "MANAGING MONEY IS WAR"]
    (line,) = (row for row in usual.metaphors if row["word"] == "sailed")
    assert (line["source"], line["mapping_score"], line["mapping"]) == ("journey", 0.27, None)
    rates = {row["category"]: row for row in usual.rates}
    assert [rates[each]["metaphors"] for each in ("journey", "money")] == [1, 2]
    assert "67% with a mapping score from 0.4" in repr(usual) and "least 0.4" in usual.methods
    read = engine.words_read
    assert "MANAGING MONEY IS A JOURNEY" in names(run_study("out", min_mapping_score=0.27))
    assert engine.words_read == read
    with pytest.raises(MetaphorError, match="the lowest mapping score must be from 0 to 1"):
        run_study("out", min_mapping_score=40)


def test_a_users_own_source_or_target_counts_however_unsure_the_model_was(posts, monkeypatch):
    monkeypatch.setitem(fake_marks.CHANCES, "sailed", 0.3)
    rows = [{"text": "The budget sailed."}]
    assert not names(posts(rows, topics="CASH=money", sources="TRAVEL=journey"))  # Renamed only.
    assert names(posts(rows, topics="CASH=budget")) == {"CASH IS A JOURNEY": 1}
    write_csv("ann.csv", [posts(rows).metaphors[0] | {"source": "water"}])
    assert sum(names(posts(rows, checked="ann.csv")).values()) == 1
    write_csv("own.csv", [{"lemma": "sail", "family": "water"}])
    assert sum(names(posts(rows, lexicon="own.csv")).values()) == 1


def test_a_metaphor_that_a_person_coded_is_salient(posts):
    row = posts([{"text": SUBJECTS}]).metaphors[0]
    write_csv("ann.csv", [row | {"source": "journey"}])
    assert "ECONOMIC PROGRESS IS A JOURNEY" in names(posts([{"text": SUBJECTS}], checked="ann.csv"))


def test_domains_can_be_finer_merged_and_renamed(posts):
    rows = [{"text": SUBJECTS}]
    assert "MONEY IS A BATTLE" in names(posts(rows, source_level="domain"))
    topics = ["PUBLIC GOODS=Education,money", "BANKING=bank"]
    assert names(posts(rows, topics=topics, sources={"EFFORT": ["war", "Vehicle"]})) == {
        **{"BANKING IS EFFORT": 1, "PUBLIC GOODS ARE A PLANT": 1, "PUBLIC GOODS ARE EFFORT": 1}
    }
    assert "TRADE IS HIGH OR LOW" in names(
        posts(rows, topics="TRADE=economy and business", min_salience=0)
    )
    with pytest.raises(MetaphorError, match="'journy' is no source .* did you mean journey"):
        posts(rows, sources="X=journy")


def test_a_source_that_is_the_targets_own_makes_no_mapping(posts, monkeypatch):
    monkeypatch.setitem(fake_marks.TARGETS, "army", "war and defence")
    found = posts([{"text": "The army attacked. The army sailed. The bank attacked."}])
    assert names(found) == {"MANAGING MONEY IS WAR": 1, "WAR IS A JOURNEY": 1}
    assert found.groups[0]["metaphors"] == 3


def test_the_methods_give_the_accuracy_of_the_very_model_that_was_used(posts, monkeypatch):
    found = posts([{"text": SUBJECTS}])
    checksum = found.corpus.texts[0].model["checksum"]
    monkeypatch.setattr(methods, "ACCURACY", {"another": (1, 2)})
    assert "held-out" not in methods.paragraph(found)
    methods.ACCURACY[checksum[:12]] = (61, 58)
    assert "for 61% of the salient metaphors, and the right target for 58%" in methods.paragraph(
        found
    )

"""A study's folder never loses what a user made, and never mixes two runs."""

from pathlib import Path

import duckdb
import pytest
from fake_marks import BY_FOLDER, corrected, groups, read_csv, record, write_csv

from metaphor_allennlp.core.formats import tables


def test_a_folder_that_is_no_study_keeps_its_files(allennlp, study):
    Path("mine").mkdir()
    Path("mine/texts.csv").write_text("mine")
    status, _, message = allennlp("study", "speeches", "-s", "mine")
    assert status == 1 and "would replace its texts.csv" in message
    assert [path.read_text() for path in Path("mine").iterdir()] == ["mine"]


def test_a_table_that_was_edited_is_kept(study):
    study(*BY_FOLDER)
    write_csv("out/words.csv", edited := corrected(read_csv("out/words.csv")))
    messages = study(*BY_FOLDER, "--checked", "out/words.csv")
    assert "is an input, and is kept; the new one is words-2.csv" in messages
    assert read_csv("out/words.csv") == edited
    assert "is kept as words-edited.csv" in study(*BY_FOLDER)
    assert read_csv("out/words-edited.csv") == edited != read_csv("out/words.csv")
    assert "is kept" not in study(*BY_FOLDER) and not Path("out/words-2.csv").exists()


def test_a_sample_that_was_filled_in_is_never_replaced(study):
    study(*BY_FOLDER)
    first = read_csv("out/sample.csv")
    study(*BY_FOLDER, "--seed", 1)
    assert read_csv("out/sample.csv") != first
    study(*BY_FOLDER)
    write_csv("out/sample.csv", filled := corrected(first))
    study(*BY_FOLDER, "--checked", "out/sample.csv")
    study(*BY_FOLDER)
    assert not Path("out/sample-2.csv").exists()
    more = ("--sample-size", 60, "--checked", "out/sample.csv")
    assert "the new sample is sample-2.csv" in study(*BY_FOLDER, *more)
    larger = read_csv("out/sample-2.csv")
    assert len(larger) == 120 and all(row | {"coder": "sample"} in larger for row in filled)
    Path("out/study.json").unlink()
    study("speeches")
    assert read_csv("out/sample.csv") == filled and read_csv("out/sample-2.csv") == larger


@pytest.mark.parametrize("moves", [1, 4])
def test_a_kill_while_writing_leaves_no_mix_of_two_runs(allennlp, study, monkeypatch, moves):
    study(*BY_FOLDER)
    replace, done = Path.replace, []

    def dying(path, target):
        done.extend([path] * (path.parent.name == ".writing"))
        if len(done) > moves:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        assert allennlp("study", "speeches", "-s", "out")[0] == 130
    assert record()["unfinished"]
    left = [row for path in Path("out").glob("*.csv") for row in read_csv(path)]
    assert {row["group"] for row in left} <= {"all"}
    study("speeches")
    assert list(groups()) == ["all"] and not list(Path("out").glob("*edited*"))


def test_a_table_that_is_too_long_for_a_spreadsheet_is_also_parquet(study, monkeypatch):
    monkeypatch.setattr(tables, "SPREADSHEET_ROWS", 1000)
    Path("speeches/doves/d0.txt").write_text('It "sailed", true, to 007.\nNA said no.')
    assert "a spreadsheet opens only the first 999" in study(*BY_FOLDER, folder="o[u]t")
    Path("o[u]t").rename("out")
    table = duckdb.read_parquet("out/words.parquet")
    assert dict(zip(table.columns, table.types, strict=True))["start"] == "BIGINT"
    cells = [["" if cell is None else str(cell) for cell in row] for row in table.fetchall()]
    assert cells == [list(row.values()) for row in read_csv("out/words.csv")]
    assert "words.parquet" in record()["files"]

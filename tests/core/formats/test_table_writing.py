import json
from pathlib import Path

import openpyxl
import pandas
import pytest

from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.formats import tables

POSTS = 'text,label\n"=Hopes ""sank"",\tagain.",=1+1\nIt\x07 rose.,happy\n'
WORDS = ["Hopes", "sank", "again", "It\\x07", "rose"]


@pytest.fixture
def detect(allennlp, tagger):
    Path("posts.csv").write_text(POSTS)
    options = ("--model", tagger, "--text-column", "text")
    return lambda *arguments: allennlp("detect", "posts.csv", *options, *arguments)


def test_all_words_have_a_row_with_a_label_and_the_metadata(detect):
    lines = list(map(json.loads, detect("--format", "jsonl")[1].splitlines()))
    assert [line["metadata"] for line in lines] == [{"label": "=1+1"}, {"label": "happy"}]
    scores = [score for line in lines for score in line["scores"] if score]
    middle = sorted(scores)[2]
    assert detect("--all-words", "--threshold", middle, "--output-file", "all.tsv")[0] == 0
    table = pandas.read_csv("all.tsv", sep="\t")
    assert list(table.label) == [int(score >= middle) for score in scores]
    assert list(table.document_label) == ["'=1+1"] * 3 + ["happy"] * 2
    assert list(table.file) == ["posts.csv#2"] * 3 + ["posts.csv#3"] * 2


def test_every_table_reads_back_as_the_same_labelled_data(detect, allennlp):
    names = ("all.csv", "all.tsv", "all.xlsx")
    for name in names:
        assert detect("--all-words", "--output-file", name)[0] == 0
    first, *others = (read_file(Path(name)) for name in names)
    assert others == [first, first] and len(first) == len(WORDS)
    assert allennlp("score", "all.csv", "all.xlsx", "--output-file", "out.json")[0] == 0
    assert json.loads(Path("out.json").read_text())["accuracy"] == 1


def test_an_excel_file_has_text_and_numbers_but_no_formula(detect):
    assert detect("--all-words", "--output-file", "all.xlsx")[0] == 0
    header, *rows = openpyxl.load_workbook("all.xlsx").active.rows
    columns = {name.value: cells for name, *cells in zip(header, *rows, strict=True)}
    assert [cell.value for cell in columns["word"]] == WORDS
    assert {
        cell.data_type for name in ("sentence", "document_label") for cell in columns[name]
    } == {"s"}
    assert {cell.data_type for cell in columns["score"]} == {"n"}


def test_what_a_format_cannot_hold_is_refused(detect, monkeypatch):
    assert "needs --output-file" in detect("--format", "xlsx")[2]
    assert "is for the tables" in detect("--all-words")[2]
    monkeypatch.setattr(tables, "SPREADSHEET_ROWS", 3)
    assert "write CSV instead" in detect("--all-words", "--output-file", "all.xlsx")[2]
    assert not Path("all.xlsx").exists()


def test_offsets_slice_the_saved_text(detect):
    Path("web").mkdir()
    Path("web/a.html").write_text("<h1>Caf&eacute;</h1><p>Its <b>prices</b> soared.")
    output = detect(Path("web").resolve(), "web/../web", "--format", "jsonl", "--save-text", "out")
    texts = [path.read_bytes().decode() for path in sorted(Path("out").rglob("a.html.txt"))]
    assert texts == ["Café\n\nIts prices soared.\n\n"] * 2
    last = json.loads(output[1].splitlines()[-1])
    assert "|".join(texts[0][start:end] for start, end in last["offsets"]) == "Its|prices|soared|."
    assert Path("out/posts.csv#3.txt").read_text() == "It\x07 rose."


def test_no_input_is_overwritten(detect):
    assert "is among the inputs" in detect("--output-file", "posts.csv")[2]
    Path("posts.csv#2.txt").write_text("Mine.")
    Path("out").mkdir()
    Path("out/posts.csv#3.txt").hardlink_to("posts.csv")
    assert "is among the inputs" in detect("--save-text", "out")[2]
    assert "is the output" in detect("--save-text", "o", "--output-file", "o/posts.csv#2.txt")[2]
    assert "is among the inputs" in detect("posts.csv#2.txt", "--save-text", ".")[2]
    assert (Path("posts.csv").read_text(), Path("posts.csv#2.txt").read_text()) == (POSTS, "Mine.")

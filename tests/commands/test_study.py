"""`allennlp study`, with a model that knows a few words."""

import hashlib
import json
import shutil
from pathlib import Path

import distributed
import fake_marks
import openpyxl
import pytest
from fake_marks import read_csv, write_csv

from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.detection import detector
from metaphor_allennlp.engines import model_files

BY_FOLDER = ("speeches", "--group-by", "folder", "--sample-size", 40)
TABLES = ("groups.csv", "rates.csv", "keyness.csv", "words.csv", "sample.csv")


@pytest.fixture
def engine(monkeypatch, empty_cache):
    return fake_marks.install(monkeypatch)


@pytest.fixture
def study(allennlp, engine):
    """Runs a study that must succeed, and returns its messages."""
    fake_marks.write_speeches()

    def run(*arguments, folder="out"):
        status, _, messages = allennlp("study", *arguments, "-s", folder)
        assert status == 0, messages
        return messages

    return run


def groups(folder="out"):
    return {row["group"]: row for row in read_csv(f"{folder}/groups.csv")}


def record():
    return json.loads(Path("out/study.json").read_text())


def put_right(rows):
    """This checker finds "in" literal, and "held" a metaphor."""
    return [
        row | {"label": {"in": "0", "held": "1"}.get(row["word"], row["label"])} for row in rows
    ]


def test_from_folders_to_a_finding(study):
    assert study(*BY_FOLDER) == ""
    doves = groups()["doves"]  # 99 sentences of 6 words: 42 with "sailed" and 27 with "grew".
    assert (doves["texts"], doves["words"], doves["metaphors"]) == ("6", "594", "168")
    assert float(doves["rate_low"]) < float(doves["rate"]) == 282.83 < float(doves["rate_high"])
    assert (doves["content_words"], doves["content_metaphors"]) == ("297", "69")
    rates = {tuple(row.values())[:4]: row["rate"] for row in read_csv("out/rates.csv")}
    assert rates["doves", "all", "pos", "VERB"] == "696.97"
    assert rates["doves", "all", "domain_family", "journey"] == "70.71"
    assert rates["doves", "content", "domain_family", "journey"] == "141.41"
    first = read_csv("out/texts.csv")[0]
    assert (first["words"], first["rate"], first["rate_journey"]) == ("78", "269.23", "76.92")

    rows = [row for row in read_csv("out/keyness.csv") if row["group"] == "hawks"]
    key = {row["item"] for row in rows if row["significant"] == "1" and float(row["z"]) > 0}
    assert key == {"attack", "BATTLE", "war"} and "ember" in {row["item"] for row in rows}

    assert record()["model"] == {"name": "base", "checksum": model_files.digest("base")}
    assert record()["settings"]["threshold"] == 0.5 and len(record()["inputs"]) == 12
    for each in record()["inputs"]:
        assert each["sha256"] == hashlib.sha256(Path(each["file"]).read_bytes()).hexdigest()


def test_the_tables_of_words_are_inert_labelled_data(study):
    text = "=1+1 \U0001f600 “He” \x1b at-\ntacked; it's in, in\r\nthe  ember.[1]\n\n@home we sailed"
    Path("=odd.txt").write_bytes(text.encode())
    study("=odd.txt")
    for name in ("out/words.csv", "out/sample.csv"):
        rows = read_csv(name)
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
        assert "\x1b" not in Path(name).read_text("utf-8")
        marked = {text[int(row["start"]) : int(row["end"])] for row in rows if row["label"] == "1"}
        assert marked == {"at-\ntacked", "in", "ember", "sailed"}
        found = [s.words[t.index] for s in read_sentences(name) for t in s.targets if t.label]
        assert sorted(found) == ["attacked", "ember", "in", "in", "sailed"]
    assert "too few texts" in study("=odd.txt", "--checked", "out/sample.csv")
    assert groups()["all"]["checked_rate"] == groups()["all"]["rate"]
    assert groups()["all"]["rate_low"] == "" and "too few texts" in groups()["all"]["note"]


def test_a_run_goes_on_where_it_stopped(allennlp, study, engine, monkeypatch):
    monkeypatch.setattr(detector, "_CHARACTERS_IN_A_BLOCK", 200)
    engine.stops_after = 700
    assert allennlp("study", *BY_FOLDER, "-s", "out")[0] == 130
    engine.words_read, engine.stops_after = 0, 10**6
    assert "Marked in an earlier run" in study(*BY_FOLDER)
    resumed, engine.words_read = engine.words_read, 0
    study("speeches", folder="regrouped")
    assert engine.words_read == 0
    monkeypatch.setenv("METAPHOR_CACHE", "another")
    study(*BY_FOLDER, folder="whole")
    assert 0 < resumed < engine.words_read - 400
    assert all(read_csv(f"out/{name}") == read_csv(f"whole/{name}") for name in TABLES)


def test_another_text_or_setting_is_marked_anew(study):
    study(*BY_FOLDER)
    Path("speeches/doves/d0.txt").write_text("We sailed.")
    assert "11 of 12" in study(*BY_FOLDER) and groups()["doves"]["metaphors"] == "148"
    study(*BY_FOLDER, "--threshold", 0.75)
    assert groups()["doves"]["metaphors"] == "37"
    study(*BY_FOLDER, "--min-novelty", 0)  # The words that it passes over still count as words.
    assert (groups()["doves"]["metaphors"], groups()["doves"]["words"]) == ("37", "518")


def test_on_a_cluster(study):
    options = {"processes": False, "dashboard_address": "127.0.0.1:0", "host": "127.0.0.1"}
    options["protocol"] = "tcp"
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        study(*BY_FOLDER, "--scheduler", cluster.scheduler_address)
        assert cluster.workers[0].state.executed_count
    assert groups()["doves"]["metaphors"] == "168"


def test_saved_marks_give_the_same_study(allennlp, study, engine):
    assert allennlp("detect", "speeches", "--output-file", "marks.jsonl")[0] == 0
    study(*BY_FOLDER)
    engine.stops_after = -1
    study("marks.jsonl", *BY_FOLDER[1:], folder="saved")
    assert all(read_csv(f"out/{name}") == read_csv(f"saved/{name}") for name in TABLES)
    study("marks.jsonl", *BY_FOLDER[1:], "--threshold", 0.75)
    assert groups()["doves"]["metaphors"] == "42"
    assert "give it to detect" in allennlp("study", "marks.jsonl", "-s", "out", "--pos", "VERB")[2]

    lines = Path("marks.jsonl").read_text().splitlines()
    other = [line.replace("mipvu", "lcc") if "hawks/" in line else line for line in lines]
    Path("marks.jsonl").write_text("\n".join(other))
    assert "scheme (doves: 6 mipvu; hawks: 6 lcc)" in study("marks.jsonl", *BY_FOLDER[1:])


def test_groups_from_metadata_or_from_a_tables_column(study):
    rows = [{"File": f"{p}{n}", "Half": "AB"[n % 2]} for p in "dh" for n in range(6)]
    write_csv("speeches/about.csv", [*rows[1:], {"File": "lost.txt", "Half": "A"}], ";")
    messages = study("speeches", "--metadata", "speeches/about.csv", "--group-by", "half")
    assert "no row for 1 file: speeches/doves/d0.txt" in messages
    assert "no file goes with 1 row: 'lost.txt' (line 13)" in messages
    assert {name: row["texts"] for name, row in groups().items()} == {"A": "5", "B": "6"}
    assert record()["left_out"]["no_group"] == ["speeches/doves/d0.txt"]

    posts = [{"who": w, "text": t} for w, t in (("a", "We sailed"), ("b", "No"), ("b", "?"))]
    write_csv("posts.csv", posts)
    messages = study("posts.csv", "--text-column", "text", "--group-by", "who")
    assert "1 text with no words: posts.csv#4" in messages
    assert [row["rate"] for row in groups().values()] == ["500.0", "0.0"]


def test_it_says_what_a_model_or_a_language_lacks(study, monkeypatch):
    spanish = (
        "La economía de nuestro país creció mucho durante los últimos años, y todos lo saben. "
    )
    Path("speeches/doves/d0.txt").write_text(spanish * 3, encoding="utf-8")
    messages = study(*BY_FOLDER)
    assert "differ in language (doves: 5 en, 1 es; hawks: 6 en)" in messages
    assert "for texts in es, the model gave no domains" in messages
    rates = {tuple(row.values())[:4]: row["words"] for row in read_csv("out/rates.csv")}
    assert rates["doves", "all", "domain_family", "journey"] == "516"
    fake_marks.install(monkeypatch, bare=True)
    assert "gave no parts of speech" in study(*BY_FOLDER, "--model", "small")
    assert {row["kind"] for row in read_csv("out/keyness.csv")} == {"lemma"}


def test_checking_every_word_gives_the_true_rate(study):
    study(*BY_FOLDER)
    write_csv("all.csv", put_right(read_csv("out/words.csv")))
    study(*BY_FOLDER, "--checked", "all.csv")
    doves = groups()["doves"]
    assert {doves[f"checked_rate{end}"] for end in ("", "_low", "_high")} == {"166.67"}
    assert (doves["precision"], doves["recall"]) == ("0.411", "0.697")


def test_a_checked_sample_as_people_save_it(study):
    study(*BY_FOLDER)
    rows = put_right(read_csv("out/sample.csv"))
    assert len(rows) == 80
    write_csv("plain.csv", rows)
    study(*BY_FOLDER, "--checked", "plain.csv")
    expected = groups()
    own = [(row["word"], int(row["label"])) for row in rows if row["group"] == "doves"]
    marked = [label for word, label in own if word in ("in", "grew", "sailed")]
    missed = sum(word == "held" for word, _ in own) / (40 - len(marked))
    by_hand = 1000 * (168 * sum(marked) / len(marked) + 426 * missed) / 594
    assert float(expected["doves"]["checked_rate"]) == pytest.approx(by_hand, abs=0.01)

    typed = [row | {"label": ["No", "YES"][int(row["label"])]} for row in reversed(rows)]
    write_csv("typed.csv", [{k.upper(): v for k, v in r.items()} for r in typed], ";", "Mine\n\n")
    book = openpyxl.Workbook()
    for cells in (rows[0], *(row.values() for row in rows)):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in cells])
    book.save("book.xlsx")
    for name in ("typed.csv", "book.xlsx"):
        study(Path("speeches").resolve(), *BY_FOLDER[1:], "--checked", name, folder="other")
        assert groups("other") == expected and len(read_sentences(name)) == 80


def test_words_that_the_reader_chose_do_not_bias_the_rate(study):
    study(*BY_FOLDER)
    rows = put_right(read_csv("out/sample.csv"))
    write_csv("sample.csv", rows)
    study(*BY_FOLDER, "--checked", "sample.csv")
    expected = groups()
    chosen = [row for row in put_right(read_csv("out/words.csv")) if row["word"] == "held"]
    write_csv("more.csv", rows + [{key: row.get(key, "") for key in rows[0]} for row in chosen])
    assert "from outside this study's random" in study(*BY_FOLDER, "--checked", "more.csv")
    assert groups() == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": "maybe"}, "line 3: 'maybe' is not a label"),
        ({"label": ""}, "line 3: the label is missing; delete"),
        ({"start": "1"}, "from 1 to"),
        ({"word": "other"}, "has no 'other' from"),
    ],
)
def test_a_bad_checked_file(allennlp, study, change, message):
    study(*BY_FOLDER)
    first, second, *_ = read_csv("out/sample.csv")
    write_csv("bad.csv", [first, second | change])
    status, _, messages = allennlp("study", *BY_FOLDER, "-s", "out", "--checked", "bad.csv")
    assert status == 1 and message in messages and "error: bad.csv, line 3" in messages


def test_corrections_are_never_lost(allennlp, study):
    study(*BY_FOLDER)
    first = read_csv("out/sample.csv")
    study(*BY_FOLDER, "--seed", 1)
    assert read_csv("out/sample.csv") != first
    study(*BY_FOLDER)
    write_csv("out/sample.csv", put_right(first))
    study(*BY_FOLDER, "--checked", "out/sample.csv")
    study(*BY_FOLDER)
    assert not Path("out/sample-2.csv").exists()
    more = ("--sample-size", 60, "--checked", "out/sample.csv")
    assert "the new sample is sample-2.csv" in study(*BY_FOLDER, *more)
    larger = read_csv("out/sample-2.csv")
    assert len(larger) == 120 and all(row in larger for row in put_right(first))
    Path("out/study.json").unlink()
    study("speeches")
    assert read_csv("out/sample.csv") == put_right(first)
    assert read_csv("out/sample-2.csv") == larger
    refused = allennlp("study", "speeches", "-s", "out", "--checked", "out/words.csv")
    assert refused[0] == 1 and "is among the inputs" in refused[2]


def test_its_own_results_are_no_texts_and_a_bad_file_stops_no_other(allennlp, study):
    for _ in range(2):
        study(*BY_FOLDER, folder="speeches/out")
    assert list(groups("speeches/out")) == ["doves", "hawks"]
    shutil.rmtree("speeches/out")
    assert "is an input" in allennlp("study", "speeches", "-s", "speeches")[2]
    Path("speeches/doves/scan.pdf").write_text("%PDF-")
    status, _, messages = allennlp("study", *BY_FOLDER, "-s", "out")
    assert status == 1 and "error: speeches/doves/scan.pdf" in messages
    assert record()["left_out"]["unread"] == ["speeches/doves/scan.pdf"]
    assert groups()["doves"]["texts"] == "6"

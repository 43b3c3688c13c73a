"""`allennlp study`, with a model that knows a few words."""

import hashlib
import shutil
from pathlib import Path

import distributed
import fake_marks
import pytest
from fake_marks import BY_FOLDER, groups, read_csv, record, write_csv

import metaphor_allennlp
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.detection import detector
from metaphor_allennlp.detection.engines import model_files
from metaphor_allennlp.study.inputs import named_corpora

TABLES = ("groups.csv", "rates.csv", "keyness.csv", "words.csv", "sample.csv")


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
    key = {item for item in key if " IS " not in item}
    assert key == {"attack", "BATTLE", "war"} and "ember" in {row["item"] for row in rows}

    assert record()["model"] == {"name": "base", "checksum": model_files.digest("base")}
    assert record()["settings"]["threshold"] == 0.5 and len(record()["inputs"]) == 12
    for each in record()["inputs"]:
        assert each["sha256"] == hashlib.sha256(Path(each["file"]).read_bytes()).hexdigest()


def test_another_text_or_setting_is_marked_anew(study):
    study(*BY_FOLDER)
    Path("speeches/doves/d0.txt").write_text("We sailed.")
    study(*BY_FOLDER)
    assert groups()["doves"]["metaphors"] == "148"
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
    assert "for texts in es, the model gave no source domains" in messages
    rates = {tuple(row.values())[:4]: row["words"] for row in read_csv("out/rates.csv")}
    assert rates["doves", "all", "domain_family", "journey"] == "516"
    fake_marks.install(monkeypatch, bare=True)
    assert "gave no parts of speech" in study(*BY_FOLDER, "--model", "mini")
    assert {row["kind"] for row in read_csv("out/keyness.csv")} == {"lemma"}


def test_its_own_results_are_no_texts_and_a_bad_file_stops_no_other(allennlp, study):
    for _ in range(2):
        assert study(*BY_FOLDER, folder="speeches/out") == ""
    assert list(groups("speeches/out")) == ["doves", "hawks"]
    shutil.rmtree("speeches/out")
    assert "is an input" in allennlp("study", "speeches", "-s", "speeches")[2]
    assert sorted(path.name for path in Path("speeches").iterdir()) == ["doves", "hawks"]
    Path("speeches/doves/scan.pdf").write_text("%PDF-")
    status, _, messages = allennlp("study", *BY_FOLDER, "-s", "out")
    assert status == 1 and "error: speeches/doves/scan.pdf" in messages
    assert record()["left_out"]["unread"] == ["speeches/doves/scan.pdf"]
    assert groups()["doves"]["texts"] == "6"


def test_the_tables_of_words_are_inert_labelled_data(study):
    text = "=1+1 \U0001f600 “He” \x1b at-\ntacked; it's in, in\r\nthe  ember.[1]\n\n@home we sailed"
    Path("=odd.txt").write_bytes(text.encode())
    study("=odd.txt")
    for name in ("words.csv", "sample.csv", "metaphors.csv"):
        rows = read_csv(f"out/{name}")
        assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
        assert "\x1b" not in Path("out", name).read_text("utf-8")
    rows = read_csv("out/words.csv")
    marked = {text[int(row["start"]) : int(row["end"])] for row in rows if row["label"] == "1"}
    assert marked == {"at-\ntacked", "in", "ember", "sailed"}
    found = [
        s.words[t.index] for s in read_sentences("out/words.csv") for t in s.targets if t.label
    ]
    assert sorted(found) == ["attacked", "ember", "in", "in", "sailed"]
    label = {row["start"]: row["label"] for row in rows}
    write_csv(
        "all.csv", [row | {"label": label[row["start"]]} for row in read_csv("out/sample.csv")]
    )
    assert "too few texts" in study("=odd.txt", "--checked", "all.csv")
    assert groups()["all"]["checked_rate"] == groups()["all"]["rate"]
    assert groups()["all"]["rate_low"] == "" and "too few texts" in groups()["all"]["note"]


def test_a_run_goes_on_where_it_stopped(allennlp, study, engine, monkeypatch):
    monkeypatch.setattr(detector, "_CHARACTERS_IN_A_BLOCK", 200)
    engine.stops_after = 700
    assert allennlp("study", *BY_FOLDER, "-s", "out")[0] == 130
    assert "was stopped; run it again" in allennlp("study", "out", "-s", "other")[2]
    engine.words_read, engine.stops_after = 0, 10**6
    study(*BY_FOLDER)
    resumed, engine.words_read = engine.words_read, 0
    study(*BY_FOLDER, folder="whole")
    assert 0 < resumed < engine.words_read - 400
    assert all(read_csv(f"out/{name}") == read_csv(f"whole/{name}") for name in TABLES)


def test_a_later_study_takes_the_folder_as_its_input(study, engine, empty_cache):
    study("speeches")
    study(*BY_FOLDER, folder="direct")
    shutil.rmtree("speeches")
    engine.stops_after = -1
    study("out", *BY_FOLDER[1:], folder="regrouped")
    assert all(read_csv(f"regrouped/{name}") == read_csv(f"direct/{name}") for name in TABLES)
    assert not [path for path in empty_cache.rglob("*") if path.is_file() and path.stat().st_size]


def test_marks_of_verbs_are_not_compared_with_marks_of_all_words(allennlp, study):
    allennlp("detect", "speeches/doves", "--pos", "VERB", "--output-file", "verbs.jsonl")
    status, _, message = allennlp("study", "verbs.jsonl", "speeches/hawks", "-s", "out")
    assert status == 1 and "marked with --pos VERB, and speeches/hawks/h0.txt without" in message
    study("verbs.jsonl")
    assert (record()["settings"]["pos"], groups()["all"]["words"]) == (["VERB"], "594")
    study("verbs.jsonl", "speeches/hawks", "--pos", "verb")


def test_short_texts_in_another_language_are_judged_together(study, engine):
    engine.capabilities.languages.remove("es")
    spanish = ["Los precios suben cada semana.", "El gobierno no sabe qué hacer.", "¡Qué desastre!"]
    spanish += ["La economía se hunde poco a poco.", "Nadie puede pagar el alquiler."]
    posts = [{"site": "madrid", "text": text} for text in spanish]
    posts += [{"site": "leeds", "text": f"The {noun} sailed."} for noun in fake_marks.NOUNS]
    write_csv("posts.csv", posts)
    for _ in range(2):
        messages = study("posts.csv", "--text-column", "text", "--group-by", "site")
        assert "does not know Spanish (es), so the marks of 5 texts (5 in madrid)" in messages
    assert any("Spanish" in caution for caution in record()["cautions"])
    assert "does not know Spanish" in Path("out/report.html").read_text("utf-8")


def test_what_is_left_out_is_named_everywhere(study):
    Path("speeches/doves/logo.svg").write_text("<svg/>")
    assert "logo.svg" in study(*BY_FOLDER)
    assert record()["left_out"]["not_prose"] == ["speeches/doves/logo.svg"]
    assert "logo.svg" in Path("out/report.html").read_text("utf-8")


def test_in_python(study, tmp_path):
    before = set(tmp_path.iterdir())
    options = {"group_by": "folder", "sample_size": 40, "count_copies": True}
    found = metaphor_allennlp.run_study("speeches", **options)
    assert set(tmp_path.iterdir()) == before
    assert [row["metaphors"] for row in found.groups] == [168, 200]
    assert list(found.to_pandas("mappings").columns[:3]) == ["group", "target", "source"]
    assert "<td>doves</td>" in found._repr_html_() and "282.8" in repr(found)
    found.save("saved")
    study(*BY_FOLDER)
    assert all(read_csv(f"out/{name}") == read_csv(f"saved/{name}") for name in TABLES)
    assert metaphor_allennlp.update_study("saved").keyness == found.keyness
    with pytest.raises(metaphor_allennlp.MetaphorError, match="no table 'grops'; there are groups"):
        found.to_pandas("grops")


def test_a_named_corpus(study, real):
    real("texts/inaugural.zip")
    documents = named_corpora.documents_of("inaugural")
    assert documents[-1].metadata == {"year": "2021", "president": "Biden", "era": "broadcast"}
    assert len({each.metadata["president"] for each in documents}) == 40

import csv
import gzip
import io
import json
import shutil
import sys
from pathlib import Path

import pytest
import spacy
import tiny
import torch

from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.labels.sentence import merge_targets
from metaphor_allennlp.experiments import runs

TEXT = "The café’s prices soared — didn’t they?\r\n\r\nHer words cut\r\nhim deeply.\r\n"
SPLIT = "The café ’s prices soared — did n’t they ? Her words cut him deeply ."
WORDS = SPLIT.split()
EVERY_WORD = ("--threshold", 1e-9)


@pytest.fixture
def detect(allennlp, tagger):
    Path("essay.txt").write_bytes(TEXT.encode())
    return lambda *arguments: allennlp("detect", "--model", tagger, *arguments)


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def joined(output, key):
    return [value for record in records(output) for value in record[key]]


def test_json_lines_have_offsets_into_the_file(detect):
    status, output, errors = detect("essay.txt", "--format", "jsonl")
    assert (status, errors) == (0, "")
    assert [record["file"] for record in records(output)] == ["essay.txt"] * 2
    assert [TEXT[start:end] for start, end in joined(output, "offsets")] == WORDS
    assert joined(output, "words") == WORDS


def test_the_threshold_decides_the_marks_and_punctuation_has_none(detect):
    scores = joined(detect("essay.txt", "--format", "jsonl")[1], "scores")
    assert [word for word, score in zip(WORDS, scores, strict=True) if not score] == ["—", "?", "."]
    third = sorted(scores)[-3]
    tags = joined(detect("essay.txt", "--format", "jsonl", "--threshold", third)[1], "tags")
    assert tags == [int(score >= third) for score in scores] and sum(tags) == 3


def test_text_output_is_the_input_with_marks(detect):
    output = detect("essay.txt", *EVERY_WORD)[1]
    assert output.startswith("[[The]] [[café]][[’s]] [[prices]] [[soared]] — [[did]]")
    assert output.replace("[[", "").replace("]]", "") == TEXT


def test_csv_has_a_row_for_each_mark_and_no_formula(detect):
    Path("=sum.txt").write_text("=cmd|calc ran \x1b[2J away.")
    assert detect("essay.txt", "=sum.txt", "--output-file", "out.CSV", *EVERY_WORD)[0] == 0
    with open("out.CSV", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    cut = next(row for row in rows if row["word"] == "cut")
    assert TEXT[int(cut["start"]) : int(cut["end"])] == "cut"
    assert cut["sentence"] == "Her words cut him deeply."
    assert sum(row["file"] == "essay.txt" for row in rows) == 13
    assert (rows[-1]["file"], rows[-1]["sentence"]) == (
        "'=sum.txt",
        r"'=cmd|calc ran \x1b[2J away.",
    )
    assert "\x1b" not in detect("=sum.txt")[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252", "gzip", "standard input"])
def test_the_way_a_text_arrives_does_not_change_its_marks(detect, monkeypatch, encoding):
    name = {"gzip": "other.gz", "standard input": "-"}.get(encoding, "other")
    if name == "-":
        stream = io.TextIOWrapper(io.BufferedReader(io.BytesIO(TEXT.encode())))
        monkeypatch.setattr(sys, "stdin", stream)
    else:
        zipped = encoding == "gzip"
        Path(name).write_bytes(gzip.compress(TEXT.encode()) if zipped else TEXT.encode(encoding))
    clean, other = (detect(file, "--format", "jsonl")[1] for file in ("essay.txt", name))
    for key in ("words", "offsets", "scores"):
        assert joined(other, key) == joined(clean, key)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\n", "is damaged, or no PDF"),
        (b"PK\x03\x04\x14\0", "is a Word file"),
        (b"\xd0\xcf\x11\xe0\xa1", "is a Word or Excel file"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
    ],
)
def test_a_file_that_is_not_text_fails_alone(detect, content, cause):
    Path("texts/inner").mkdir(parents=True)
    Path("texts/a.txt").write_bytes(content)
    Path("texts/.DS_Store").write_bytes(b"\0")
    shutil.copy("essay.txt", "texts/inner/b.txt")
    status, _, errors = detect("texts", "missing.txt", "--output-file", "out.jsonl")
    assert status == 1
    first, second, last = errors.splitlines()
    assert f"texts/a.txt: {cause}" in first and "missing.txt: no such file" in second
    assert "2 of 3 files" in last
    assert joined(Path("out.jsonl").read_text(), "words") == WORDS


def test_an_empty_file_gives_an_empty_result(detect):
    Path("empty.txt").touch()
    assert detect("empty.txt") == detect("empty.txt", "--format", "jsonl") == (0, "", "")


def test_no_file_of_the_users_is_lost(detect):
    assert "is among the inputs" in detect("essay.txt", "--output-file", "./essay.txt")[2]
    assert detect("missing.txt", "--output-file", "essay.txt")[0] == 1
    assert Path("essay.txt").read_bytes() == TEXT.encode()


def test_pretokenized_lines_keep_their_words_and_places(detect):
    Path("split.txt").write_text("Mr. Lee didn't. Go on\n\nIt sank .\n")
    output = detect("split.txt", "--pretokenized", "--format", "jsonl")[1]
    assert [" ".join(r["words"]) for r in records(output)] == [
        "Mr. Lee didn't. Go on",
        "",
        "It sank .",
    ]


def test_parts_of_speech_come_from_a_spacy_pipeline(detect):
    assert "spacy download" in detect("essay.txt", "--pos", "VERB", "--spacy-model", "absent")[2]
    assert "VERBS: not a part of speech" in detect("essay.txt", "--pos", "verbs")[2]
    nlp = spacy.blank("en")
    verbs = [[{"LOWER": {"IN": ["flows", "soared", "cut"]}}]]
    nlp.add_pipe("attribute_ruler").add(verbs, {"POS": "VERB"})
    nlp.to_disk("verbs")
    output = detect("essay.txt", "--pos", "verb", "--spacy-model", "verbs", *EVERY_WORD)[1]
    assert output == TEXT.replace("soared", "[[soared]]").replace("cut", "[[cut]]")


def test_any_model_that_judges_words_will_do_and_no_other(allennlp, bert):
    Path("essay.txt").write_text("It sank.")
    for name in ("bilstm_ve", "classifier_ve", "sensorimotor"):
        runs.train(tiny.config(name, bert), Path(name))
    for name in ("bilstm_ve", "classifier_ve"):
        assert "[[sank]]" in allennlp("detect", "essay.txt", "--model", name, *EVERY_WORD)[1]
    assert "does not judge words" in allennlp("detect", "essay.txt", "--model", "sensorimotor")[2]
    assert "the shipped models are" in allennlp("detect", "essay.txt", "--model", "bass")[2]


def test_a_moved_encoder_is_found_with_an_option(allennlp, roberta):
    Path("essay.txt").write_text("It sank.")
    runs.train(tiny.config("shipped/base", str(shutil.copytree(roberta, "first"))), Path("run"))
    before = allennlp("detect", "essay.txt", "--model", "run", "--format", "jsonl")[1]
    Path("first").rename("second")
    options = ("--format", "jsonl", "--encoder", "second")
    assert allennlp("detect", "essay.txt", "--model", "run", *options)[:2] == (0, before)


@pytest.mark.parametrize("device, cause", [("CUDA", "finds 0 GPUs"), ("gpu", "must be cpu, cuda")])
def test_a_device_that_is_not_there(detect, monkeypatch, device, cause):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    status, output, errors = detect("essay.txt", "--device", device)
    assert (status, output) == (1, "") and cause in errors


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_scores_as_the_processor_does(detect):
    cpu, cuda = (
        joined(detect("essay.txt", "--format", "jsonl", "--device", device)[1], "scores")
        for device in ("cpu", "cuda")
    )
    assert cuda == pytest.approx(cpu, abs=0.02)


def test_the_table_can_be_trained_on_once_it_has_labels(detect):
    text = "-- The cut\x07 cut, at-\ntacked;  the cut.[1] =Cut didn’t “cut” 1 time.\n\n'-x cut it."
    Path("odd.txt").write_bytes(text.encode())
    assert detect("odd.txt", "--output-file", "marks.csv", *EVERY_WORD)[0] == 0
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with open("labelled.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([[*header, "Label"], *([*r, 1] for r in rows)])
    second, third = merge_targets(read_file(Path("labelled.csv")))[-2:]
    assert [each.words[t.index] for each in (second, third) for t in each.targets] == [
        *("Cut", "did", "n't", "cut", "1", "time"),
        *("-x", "cut", "it"),
    ]
    read = read_file(Path("labelled.csv"))
    assert [each.targets[0].index for each in read[:3]] == [1, 2, 3]
    assert read[3].words[read[3].targets[0].index] == "attacked"


def test_a_transcript_makes_a_table_of_modest_rows(detect):
    Path("talk.txt").write_text("and then we sank " * 500)
    rows = list(csv.DictReader(detect("talk.txt", "--format", "csv", *EVERY_WORD)[1].splitlines()))
    assert len(rows) == 2000 and max(len(row["sentence"]) for row in rows) < 300


def test_an_encoding_is_given_or_reported(detect):
    Path("ru.txt").write_bytes("Prices.\nЦены взлетели.".encode("cp1251"))
    assert detect("ru.txt", "--encoding", "CP1251", "--threshold", 1) == (
        0,
        "Prices.\nЦены взлетели.\n",
        "",
    )
    status, _, errors = detect("ru.txt")
    assert status == 0 and errors.startswith("warning: ru.txt, line 2: is not UTF-8")
    assert errors.count("\n") == 1
    assert (
        "ru.txt, line 2: is not in the encoding utf-8" in detect("ru.txt", "--encoding", "utf8")[2]
    )
    for name in ("cyrillic-ish", "hex"):
        assert "no such encoding" in detect("ru.txt", "--encoding", name)[2]


def test_an_unknown_ending_is_refused(detect):
    status, _, errors = detect("essay.txt", "--output-file", "out.docx")
    assert status == 1 and ".csv, .tsv, .xlsx, .html" in errors and not Path("out.docx").exists()
    assert detect("essay.txt", "--output-file", "out.md", "--format", "text")[0] == 0

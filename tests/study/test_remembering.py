"""A study that is run again keeps what it was given, and invents nothing."""

import shutil
from pathlib import Path

import pytest
from fake_marks import BY_FOLDER, corrected, groups, read_csv, record, write_csv
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from metaphor_allennlp import MetaphorError, run_study, update_study
from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.study.outputs import folder

pytestmark = pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")


def checked_words(folder="out"):
    rows = read_csv(f"{folder}/words.csv")
    return {(r["sentence"], r["word_start"]): r["label"] for r in rows if r["checked"] == "1"}


def posts(count=6, first=()):
    rows = [
        {"text": f"The bank sailed in year {n}.", "side": "ab"[n % 2], "town": "Ely" * (n < 4)}
        | {"email": f"person{n}@example.org"}
        for n in (*first, *range(count))
    ]
    write_csv("posts.csv", rows)
    return "posts.csv", "--text-column", "text", "--group-by", "side"


@pytest.mark.parametrize("cell", [str, lambda n: "batch 1", lambda n: f"0.{n * 37 % 101}"])
def test_an_extra_column_checks_no_row(study, cell):
    study(*BY_FOLDER)
    rows = read_csv("out/sample.csv")
    rows = corrected(rows[:20]) + rows[20:]
    write_csv("mine.csv", [row | {"extra": cell(n)} for n, row in enumerate(rows)])
    study(*BY_FOLDER, "--checked", "mine.csv")
    assert sum(int(row["checked_words"]) for row in groups().values()) == 20


def test_only_what_is_named_changes(study):
    Path("book.csv").write_text("lemma,source\nsail,water\n")
    study(*BY_FOLDER, "--codebook", "book.csv", "--topic", "CASH=bank")
    write_csv("mine.csv", corrected(read_csv("out/sample.csv")))
    study("out", "--checked", "mine.csv")
    before = groups(), read_csv("out/mappings.csv")
    assert list(before[0]) == ["doves", "hawks"] and before[0]["doves"]["checked_words"] == "40"
    assert "CASH IS WATER" in {row["mapping"] for row in before[1]}
    Path("mine.csv").unlink()
    Path("book.csv").unlink()
    study("out")
    assert (groups(), read_csv("out/mappings.csv")) == before
    study("out", "--forget", "topic", "--forget", "codebook")
    assert "MANAGING MONEY IS A JOURNEY" in {row["mapping"] for row in read_csv("out/mappings.csv")}
    assert groups() == before[0]


def test_texts_with_no_group_come_back(study):
    study(*posts())
    study("out", "--group-by", "town")
    assert [row["texts"] for row in groups().values()] == ["4"]
    study("out", "--group-by", "side")
    assert [row["texts"] for row in groups().values()] == ["3", "3"]


def test_a_blanked_label_is_withdrawn_and_an_edited_topic_counts(study):
    study(*posts())
    first, second, *_ = read_csv("out/metaphors.csv")
    write_csv("mine.csv", [first | {"label": "0"}, second | {"topic": "year"}])
    study("out", "--checked", "mine.csv")
    assert [row["topic"] for row in read_csv("out/metaphors.csv")][:2] == ["year", "bank"]
    write_csv("mine.csv", [first, second])
    assert "withdraw 4 labels" in study("out", "--checked", "mine.csv")
    assert not checked_words() and len(read_csv("out/metaphors.csv")) == 6


@pytest.mark.parametrize(
    ("answers", "label"),
    [
        ([("Ann", "1", "2026"), ("ann", "n", "2027")], 0),
        ([("ann", "0", "2027"), ("ann", "1", "2026")], 0),
        ([("ann", "not sure", ""), ("bo", "y", "")], 1),
        ([("ann", "1", ""), ("bo", "1", ""), ("Agreed", "no", "")], 0),
        ([("ann", "1", ""), ("ANN", "0", "")], "gives this word another label"),
    ],
)
def test_a_study_and_a_training_run_read_labels_alike(study, answers, label):
    study(*posts())
    row = next(row for row in read_csv("out/sample.csv") if row["word"] == "sailed")
    write_csv("a.csv", [row | {"coder": who, "label": a, "time": t} for who, a, t in answers])
    if isinstance(label, str):
        for read in (lambda: run_study("out", checked="a.csv"), lambda: read_file(Path("a.csv"))):
            with pytest.raises(MetaphorError, match=label):
                read()
        return
    study("out", "--checked", "a.csv")
    assert list(checked_words().values()) == [str(label)]
    assert [target.label for each in read_file(Path("a.csv")) for target in each.targets] == [label]


def test_the_report_holds_no_unused_metadata_and_no_folder_of_this_machine(study):
    _, *options = posts()
    study(Path("posts.csv").resolve(), *options, "--reference", Path("speeches").resolve())
    held = Path("out/report.html").read_text("utf-8")
    assert '"side"' in held and "example.org" not in held and str(Path.cwd()) not in held
    assert "example.org" in Path("out/texts.csv").read_text() and record()["labels_counted"] == 0


def test_a_large_study_writes_its_bulky_files_when_asked(study, monkeypatch):
    monkeypatch.setattr(folder, "MANY_WORDS", 100)
    monkeypatch.setattr(folder, "_MANY_TEXTS", 10)
    for more, wanted in ((["--export"], True), ([], False)):
        study(*BY_FOLDER, *more)
        names = (*folder.BULKY, "texts.csv")
        assert {Path("out", name).exists() for name in names} == {wanted} and groups()


def test_one_transcript_does_not_make_the_speaker_the_unit(study):
    Path("speeches/doves/talk.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>It grew.")
    study(*BY_FOLDER)
    assert record()["settings"]["unit"] == "text"


STEPS = st.sampled_from(["rerun", "reopen", "update", "move", "insert", "regroup", "label", "stop"])


@settings(max_examples=8, deadline=None, suppress_health_check=list(HealthCheck), database=None)
@given(steps=st.lists(STEPS, min_size=3, max_size=6))
def test_no_series_of_changes_loses_a_label_or_a_text(engine, tmp_path_factory, steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("series"))
        added, path, given_labels = [], Path("posts.csv"), []
        options = {"text_column": "text", "group_by": "side"}
        posts()
        run_study(path, folder="out", **options)
        for number, step in enumerate(["label", *steps]):
            if step == "label":
                rows = [row for row in read_csv("out/words.csv") if row["word"] == "sailed"]
                row = next((row for row in rows if row["checked"] == "0"), rows[0])
                write_csv("mine.csv", [row | {"label": "0", "coder": "ann"}])
                given_labels.append(shutil.copy("mine.csv", f"kept{number}.csv"))
                run_study("out", folder="out", checked="mine.csv")
            elif step == "regroup":
                run_study("out", folder="out", group_by="town")
                run_study("out", folder="out", group_by="side")
            elif step in ("reopen", "update"):
                run_study("out", folder="out") if step == "reopen" else update_study("out")
            else:
                added += [100 + number] * (step in ("insert", "stop"))
                posts(first=added)
                path = Path("posts.csv").rename(f"{number}.csv" if step == "move" else path)
                if step == "stop":
                    with pytest.raises(KeyboardInterrupt):
                        run_study(path, folder="out", progress=stop, **options)
                run_study(path, folder="out", **options)
            run_study(path, folder=f"fresh{number}", checked=given_labels, **options)
            assert checked_words() == checked_words(f"fresh{number}") != {}
            assert [row["metaphors"] for row in groups().values()] == [
                row["metaphors"] for row in groups(f"fresh{number}").values()
            ]


def stop(*_):
    raise KeyboardInterrupt

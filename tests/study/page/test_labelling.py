"""Labelling on the offline page: no label is lost, and none replaces another coder's."""

import json
import shutil
from pathlib import Path

import fake_marks
import pytest
from fake_marks import read_csv, write_csv

from metaphor_allennlp.core.corpora.named import read_sentences

TEXT = "\U0001f600 She attacked the\nplan in May.\n\n=Hope held an ember, and it grew."
TEXT += " It grew." * 2
RELEASED = Path(__file__).parents[3] / "fixtures/released/v2/page-labels.json"
SAMPLE = ("speeches", "--group-by", "folder", "--sample-size", 10)


def saved_labels(page, path="labels.csv"):
    page.follow("Labels")
    return page.save_table("#save-labels", path)


def test_labels_and_codes_outlast_a_reload_and_an_edit_and_reach_the_tables(show):
    write_csv("book.csv", [{"lemma": "", "stance": "for, against"}])
    page = show("essay.txt", "--codebook", "book.csv", texts={"essay.txt": TEXT})
    page.go("#view=text")
    page.word("attacked").click()
    page.press("y")
    page.sign_in("Ann")
    page.fill("#word-code-0", "Game")
    page.fill("#word-code-1", "policy")
    page.select_option("#word-code-2", "against")
    page.click("#extent-longer")
    page.click("#extent-longer")
    page.fill("#word-note", '=1, "so"')
    page.word("in").click()
    # The key that has N on an English keyboard, on a Russian one.
    page.dispatch_event(".chosen", "keydown", {"key": "т", "code": "KeyN"})
    page.press("ArrowRight", "y", "u", "ArrowDown", "3", "ArrowDown", "ArrowDown", "ArrowDown", "n")
    page.reload()
    shown = [page.texts(f".text .{kind}") for kind in ("accepted", "rejected", "doubted")]
    assert shown == [["attacked"], ["in", "grew"], ["ember"]]
    assert page.text("#uncounted").startswith("4 new labels kept in this browser")

    rows = saved_labels(page)
    assert [TEXT[int(r["start"]) : int(r["end"])] for r in rows] == [r["word"] for r in rows]
    assert {row["coder"] for row in rows} == {"Ann"} and rows[-1]["occurrence"] == "1"
    with pytest.warns(match="left out 2 of its words"):
        sentences = list(read_sentences("labels.csv"))
    found = [(s.words[t.index], t.label) for s in sentences for t in s.targets]
    assert found == [("attacked", 1), ("in", 0), ("grew", 0)]

    edited = "New words.\r\n" + TEXT.replace("\n", "\r\n").replace("Hope", "Fear")
    options = ("--codebook", "book.csv", "--checked", "labels.csv")
    page = show("essay.txt", *options, texts={"essay.txt": edited})
    first = read_csv("out/metaphors.csv")[0]
    assert {"attacked the plan", "game", "policy", "against"} <= {*first.values()}
    page.go("#view=labels")
    assert page.rows("coders") == [["Ann", "1", "2", "0"]] and page.is_hidden("#uncounted")
    assert [row[:3] for row in page.rows("unplaced")] == [["ember", "unsure", "Ann"]]
    assert saved_labels(page, "again.csv")[0]["note"] == rows[0]["note"] == '\'=1, "so"'


def test_coders_are_kept_apart_and_an_agreement_stands(show, new_reader):
    fake_marks.write_speeches(each=3)
    page = show(*SAMPLE)
    page.sign_in("Ann")
    page.go("#view=search&query=attacked")
    page.click("#label-all")
    page.select_option("#all-label", "literal")
    page.click("#all-apply")
    page.click("#undo-all")
    assert page.texts(".concordance .rejected") == []
    page.click("#label-all")
    page.select_option("#all-label", "literal")
    page.click("#all-apply")
    assert len(saved_labels(page, "ann.csv")) == 21

    page = show(*SAMPLE, "--checked", "ann.csv")
    page.go("#view=search&query=attacked")
    assert page.count() == 0
    page.sign_in("Ben", blind=True)
    assert page.count() == 21 and page.texts(".concordance .rejected") == []
    page.word("attacked").click()
    page.press("y")
    assert "Ann" not in page.text("#panel") and len(saved_labels(page, "ben.csv")) == 1
    page.sign_in("Ben")
    assert page.rows("coders") == [["Ann", "0", "21", "0"], ["Ben", "1", "0", "0"]]
    assert page.texts("#conflicts .coders b") == ["Ann", "Ben"]
    page.locator("#conflicts button").last.click()
    rows = saved_labels(page)
    assert [row["coder"] + row["label"] for row in rows[:3]] == ["Ann0", "Ben1", "agreed1"]

    # Another browser loads that file as a spreadsheet saves it again, and then an older one.
    write_csv(
        "excel.csv", [{k.upper(): v for k, v in row.items()} for row in rows], ";", "Ours\n\n"
    )
    write_csv("bad.csv", [rows[0], rows[1] | {"label": "perhaps"}])
    other = new_reader().open(page.url)
    other.set_input_files("#labels-file", ["excel.csv", "ann.csv", "bad.csv"])
    other.wait_for_selector("#problem:has-text('bad.csv was not loaded: line 3')")
    other.reload()
    assert saved_labels(other, "again.csv") == rows and other.is_hidden("#conflicts")


def test_the_sample_says_what_counts_and_asks_first_what_brings_answers_back(show):
    fake_marks.write_speeches()
    page = show(*SAMPLE)
    sample = read_csv("out/sample.csv")
    page.follow("Sample")
    page.sign_in("Ann")
    assert page.text("blockquote").strip() == sample[0]["sentence"]
    page.dblclick("#sample-metaphor")
    assert "1 of 20 answered, and 1 counts" in page.text("#progress")
    page.press("u", "s", *"n" * 7)
    page.reload()
    assert page.texts("#recent [aria-pressed=true]") == ["Literal"] * 5
    page.press(*"y" * 12)
    labels = {(row["file"], row["start"]): row["label"] for row in saved_labels(page)}
    assert [labels[r["file"], r["start"]] for r in sample] == ["unsure", *"0" * 7, *"1" * 12]

    def counting():
        page.go("#view=sample")
        return int(page.text("#progress b").split()[0])

    more = {
        f"speeches/{party}/new.txt": "A city grew in a law. " * 30 for party in ("hawks", "doves")
    }
    page = show(*SAMPLE, "--checked", "labels.csv", texts=more)
    assert counting() == sum(int(row["checked_words"]) for row in read_csv("out/groups.csv")) < 20
    gaps = int(page.text("#gaps").split(". ")[1].split()[0])
    page.press(*"n" * gaps)
    assert counting() == 20 + gaps and page.is_hidden("#gaps")
    saved_labels(page)
    page = show(*SAMPLE, "--checked", "labels.csv")
    page.go("#view=groups")
    for own, row in zip(page.rows("corrected"), read_csv("out/groups.csv"), strict=True):
        assert abs(float(own[1].split()[0]) - float(row["checked_rate"])) < 0.056
    assert sum(int(row[3]) for row in page.rows("corrected")) == 20 + gaps


def test_what_the_page_of_release_0_2_left_is_read(show):
    left = json.loads(RELEASED.read_bytes())
    page = show(texts={"essay.txt": left["text"]})
    page.evaluate("(items) => { Object.assign(localStorage, items); }", left["storage"])
    page.reload()
    assert "holds 2 earlier labels" in page.text("dialog")
    page.sign_in("Ann")
    assert (page.texts(".text .accepted"), page.texts(".text .rejected")) == (["held"], ["in"])
    page.word("in").click()
    page.press("u")
    page.reload()
    assert page.texts(".text .rejected") == []
    Path("checked.csv").write_text(left["download"], encoding="utf-8", newline="")
    page.follow("Labels")
    page.set_input_files("#labels-file", "checked.csv")
    page.wait_for_selector("#status:has-text('2 labels: 2 new')")
    assert sorted(page.rows("coders")) == [["Ann", "1", "0", "0"], ["checked", "1", "1", "0"]]


def test_label_all_can_change_only_a_code_and_its_undo_spares_later_edits(show):
    page = show("a.txt", texts={"a.txt": "The bank attacked in May. " * 3})
    page.sign_in("Ann")
    page.go("#view=search&query=attacked")
    page.word("attacked").click()
    page.press("n")
    page.click("#label-all")
    page.fill("#all-code-0", "game")
    page.click("#all-apply")
    page.word("attacked", 1).click()
    page.fill("#word-note", "mine")
    page.click("#undo-all")
    found = [(row["label"], row["source"], row["note"]) for row in saved_labels(page)]
    assert found == [("0", "", ""), ("1", "game", "mine"), ("withdrawn", "", "")]

    page.go("#view=search&lines=expressions")
    page.click("#label-all")
    page.select_option("#all-label", "literal")
    page.uncheck("#all-keep")
    page.click("#all-apply")
    assert [row["label"] for row in saved_labels(page)] == ["0"] * 6


def test_undo_in_the_sample_keeps_a_code_and_a_kept_source_is_a_conflict(show):
    page = show("a.txt", texts={"a.txt": "Attacked."})
    page.sign_in("Ann")
    page.go("#view=text")
    page.word("Attacked").click()
    page.fill("#word-code-0", "duel")
    page.follow("Sample")
    page.press("n", "u")
    (row,) = saved_labels(page, "ann.csv")
    assert (row["label"], row["source"]) == ("1", "duel")

    write_csv("ann.csv", [row | {"source": "joust"}])
    page.set_input_files("#labels-file", "ann.csv")
    page.wait_for_selector("#status:has-text('1 new')")
    page.sign_in("Ben")
    page.go("#view=text")
    page.word("Attacked").click()
    page.press("y")
    assert [row["source"] for row in saved_labels(page)] == ["joust", ""]
    assert page.texts("#conflicts .coders b") == ["Ann", "Ben"]
    page = show("a.txt", "--checked", "labels.csv")
    assert read_csv("out/disagreements.csv")[0]["answers"] == "source: Ann joust, Ben war"
    assert read_csv("out/metaphors.csv")[0]["source"] == "war"


def test_two_studies_with_texts_of_one_name_share_no_label(show):
    page = show("a.txt", texts={"a.txt": "It grew. A secret attacked."})
    page.sign_in("Ann")
    page.go("#view=text")
    for word in ("grew", "attacked"):
        page.word(word).click()
        page.press("n")
    shutil.rmtree("out")
    page = show("a.txt", texts={"a.txt": "It grew. Nothing more."})
    page.go("#view=labels")
    assert "There are no labels yet" in page.text("main") and "secret" not in page.text("main")

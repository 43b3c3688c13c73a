"""From dropped files to a saved figure, through two coders, an edited text and a killed server."""

import os
import subprocess
import sys
from pathlib import Path

import fake_marks
import pytest
from browsing import READY
from fake_marks import read_csv

from metaphor_allennlp.study.labels import read_labels

SERVE = """
import fake_marks, pytest
from metaphor_allennlp.commands.main import main
fake_marks.install(pytest.MonkeyPatch())
main()
"""


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts `allennlp serve` in a process of its own, so that it can be killed."""
    monkeypatch.chdir(tmp_path)
    tests = Path(fake_marks.__file__).parent
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tests, tests.parent)))}
    servers = []

    class Servers:
        def start(self):
            command = [sys.executable, "-c", SERVE, "serve", "study", "--no-browser"]
            servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, env=environment))
            return [servers[-1].stdout.readline() for _ in range(2)][1].decode().strip()

        def kill(self):
            for server in servers:
                server.kill()
                server.communicate()
            servers.clear()

    yield Servers()
    Servers().kill()


def drop(reader, *paths):
    box = reader.locator("#drop").bounding_box()
    data = {"items": [], "files": [str(Path(each).resolve()) for each in paths]}
    event = {"x": box["x"] + 20, "y": box["y"] + 20, "data": data | {"dragOperationsMask": 1}}
    session = reader.context.new_cdp_session(reader.page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, **event})


def wait_for_findings(reader):
    reader.wait_for_selector(f".columns > {READY}")


def label(reader, word, key):
    reader.go("#view=search&query=attacked&lines=uses")
    reader.word("attacked", word).click()
    reader.press(key)


def test_a_study_from_dropped_files_loses_no_label(serve, new_reader):
    fake_marks.write_speeches(each=3)
    ann = new_reader().open(url := serve.start())
    drop(ann, "speeches/hawks", "speeches/doves")
    ann.wait_for_selector("#texts summary:has-text('hawks: 3 files')")
    ann.fill("#topics", "money")
    ann.click("#run")
    ann.wait_for_selector("#problem:has-text('Your own topics')")
    ann.fill("#topics", "money = budget, bank, market")
    ann.click("#run")
    wait_for_findings(ann)
    assert [row["group"] for row in read_csv("study/groups.csv")] == ["doves", "hawks"]
    assert ">money<" in Path(ann.save("#map-svg", "figure.svg")).read_text()

    ann.sign_in("Ann")
    label(ann, 0, "n")
    label(ann, 1, "n")
    ann.wait_for_selector("#uncounted:has-text('2 new labels saved')")
    ben = new_reader().open(url)
    ben.sign_in("Ben", blind=True)
    label(ben, 1, "y")
    assert ben.texts(".concordance .rejected") == []
    ben.wait_for_selector("#uncounted:has-text(' saved,')")
    serve.kill()
    stored = read_labels(Path("study"))
    assert [(each.coder, each.label) for each in stored] == [("Ann", 0), ("Ann", 0), ("Ben", 1)]
    assert all(each.time for each in stored)
    label(ann, 2, "n")
    ann.wait_for_selector("#problem:has-text('1 label could not be written')")

    ann.open(serve.start())
    wait_for_findings(ann)
    ann.follow("Labels")
    assert ann.rows("coders") == [["Ann", "0", "3", "0"], ["Ben", "1", "0", "0"]]
    ann.locator("#conflicts button").first.click()
    with ann.expect_navigation():
        ann.click("#update")
    wait_for_findings(ann)
    labels = [row["label"] for row in read_csv("study/words.csv") if row["word"] == "attacked"]
    assert labels[:4] == ["0", "0", "0", "1"] and ann.rows("agreement")

    edited = Path("speeches/hawks/h0.txt")
    edited.write_text(edited.read_text().replace("The", "One", 1).replace(". ", ".\r\n"))
    ann.click("text=Set up")
    assert ann.input_value("#topics") == "money = budget, bank, market"
    drop(ann, edited)
    ann.click("#place-add")
    ann.wait_for_selector("#copying:has-text('Added 1 file. They replaced hawks/h0.txt')")
    ann.open(ann.url.replace("/setup", "/"))
    assert "out of date" in ann.text("#problem")
    ann.click("text=Set up")
    ann.click("#run")
    wait_for_findings(ann)
    ann.follow("Labels")
    assert [row[0] + row[2] for row in ann.rows("coders")] == ["Ann2", "Ben0", "agreed1"]
    assert [row[:3] for row in ann.rows("unplaced")] == [["attacked", "literal", "Ann"]]
    ann.go("#view=about")
    assert not ann.text("#problem")
    assert read_csv(ann.save("#downloads >> text=groups.csv", "a.csv"))[0]["texts"] == "3"
    assert all(each.startswith(("http://127.0.0.1:", "blob:", "data:")) for each in ann.requests)


def test_a_sheet_a_second_folder_and_a_second_tab(serve, new_reader):
    for name in ("one/talks/a.txt", "two/talks/a.txt"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(f"The bank attacked {name[:3]}.")
    Path("about.csv").write_text("file,side\ntalks/a.txt,x\ntalks 2/a.txt,y\n")
    ann = new_reader().open(url := serve.start())
    drop(ann, "one/talks")
    ann.wait_for_selector("#copying:has-text('Added 1 file')")
    drop(ann, "two/talks", "about.csv")
    for answer in ("talks 2", "metadata"):
        ann.select_option("#place", answer)
        ann.click("#place-add")
    ann.wait_for_selector("#copying:has-text('Added 2 files')")
    assert ann.locator("#time-values [value=side]").count() == 1
    ann.fill("#group_by", "party")
    ann.click("#run")
    ann.wait_for_selector("#problem:has-text('“Groups”: there is no column')")
    ann.fill("#group_by", "side")
    ann.click("#run")
    wait_for_findings(ann)

    ann.sign_in("Ann")
    (other := ann.context.new_page()).goto(f"{url}#view=search&query=attacked")
    other.wait_for_selector(READY)
    label(ann, 0, "y")
    ann.fill("#word-code-0", "game")
    with ann.expect_navigation():
        ann.click("#update")
    assert read_csv("study/metaphors.csv")[0]["source"] == "game"
    other.locator("[data-word]:text-is('attacked')").first.click()
    assert other.input_value("#word-code-0") == "game"

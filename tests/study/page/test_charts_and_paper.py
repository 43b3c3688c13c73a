"""Saved figures and printed pages have every label, whole and apart. So do the small controls."""

from itertools import combinations
from pathlib import Path

import fake_marks
import pypdfium2
import pytest
from fake_marks import write_csv

from metaphor_allennlp import run_study

FILLER = "The people met there on that day. "
LONG = "the speeches that were given by members of the upper house, in the session of "
GROUPS = [f"{LONG}spring", f"{LONG}autumn", "民主进步党在立法院的全部演讲稿和记者会记录" * 3]
OPTIONS = ("posts.csv", "--text-column", "text", "--group-by", "side", "--time", "date")

BOXES = """(svg) => [svg, ...svg.querySelectorAll("text")]
  .filter((each) => each.textContent.trim() && each.getAttribute("opacity") !== "0")
  .map((each) => [each.textContent, each.getBoundingClientRect().toJSON()])"""


@pytest.fixture
def posts(allennlp):
    rows = []
    for n in range(90):
        text = f"The bank attacked {n}. The school sailed. " * (1 + n % 4) + FILLER * (n % 5 + 40)
        date = f"2020-{1 + n % 9:02}-{1 + n % 27:02}"
        rows.append({"date": date, "side": GROUPS[n % 3], "text": text})
    write_csv("posts.csv", rows)


def labels_of(reader, path):
    """Open a figure, check that no label is clipped or lies on another, and give the labels."""
    reader.page.set_content(Path(path).read_text("utf-8"))
    (_, whole), *labels = reader.page.eval_on_selector("svg", BOXES)

    def overlap(a, b):
        return min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1 and (
            min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 3
        )

    for text, box in labels:
        assert whole["left"] <= box["left"] and box["right"] <= whole["right"], text
        assert whole["top"] <= box["top"] and box["bottom"] <= whole["bottom"], text
    assert [(a[0], b[0]) for a, b in combinations(labels, 2) if overlap(a[1], b[1])] == []
    return [text for text, _ in labels]


def printed(path):
    texts = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))
    return [" ".join(text.split()) for text in texts]


def test_a_studys_figures_have_their_labels(posts, new_reader, monkeypatch):
    fake_marks.install(monkeypatch, figures=True)
    options = {"text_column": "text", "group_by": "side", "time": "date", "count_copies": True}
    run_study("posts.csv", folder="out", **options)
    reader = new_reader()
    rates, mappings, time = (
        labels_of(reader, f"out/figures/{name}.svg") for name in ("rates", "mappings", "time")
    )
    assert {*GROUPS, "The rate, with its 95% interval"} <= set(rates)
    assert [mappings.count(each) for each in (*GROUPS, "MANAGING MONEY IS WAR")] == [1, 1, 1, 1]
    assert len({each for each in time if each.endswith(" 2020")}) > 1
    assert GROUPS[0] in printed("out/figures/rates.pdf")[0]


def test_the_pages_charts_name_their_filters_and_its_tables_print_whole(posts, show, new_reader):
    page, viewer = show(*OPTIONS), new_reader()
    page.go("#view=mappings&filter.pos=VERB")
    for chart in ("time", "map"):
        labels = labels_of(viewer, page.save(f"#{chart}-svg", "saved.svg"))
        assert any("Filter: Part of speech: verb" in each for each in labels), labels
    page.go("#view=groups")
    assert {*GROUPS, "One text"} <= set(labels_of(viewer, page.save("#rates-svg", "saved.svg")))
    page.pdf(path="groups.pdf")
    assert "One text" in printed("groups.pdf")[0]  # The chart was drawn in time.

    page.go("#view=texts")
    page.pdf(path="texts.pdf")
    sheets = printed("texts.pdf")
    assert len(sheets) > 2 and all("Words" in each and "Per 1,000" in each for each in sheets)

    page.go("#view=text")
    page.pdf(path="text.pdf")
    assert "Words from the start" in printed("text.pdf")[0]
    page.go("#view=text&text=0")
    bars = "#density .mark-rect title"
    whole = page.texts(bars)[0]
    page.go("#view=text&filter.pos=VERB")
    assert int(page.texts(bars)[0].split()[3]) < int(whole.split()[3])


def test_the_controls_do_what_they_show(show):
    texts = {f"t/{n}.txt": f"The bank attacked. The school sailed {n} times." for n in range(4)}
    values = ["1.5", "-2", "1.25", "10"]
    write_csv("about.csv", [{"file": f"{n}.txt", "size": each} for n, each in enumerate(values)])
    page = show("t", "--metadata", "about.csv", "--group-by", "size", texts=texts)
    page.go("#view=texts")
    page.click("#texts th >> text=Group")
    assert [row[4] for row in page.rows("texts")] == ["-2", "1.25", "1.5", "10"]

    page.press("ArrowDown")
    assert page.evaluate("document.activeElement.closest('tr').rowIndex") == 1
    page.press("Tab")
    assert not page.evaluate("document.activeElement.closest('table')")
    assert page.copy("#texts-copy", "text/html").count("<tr") == 5

    page.go("#view=search&lines=uses&query=attacked,sailed&filter.topic=banks,ban*")
    assert page.count() == 4
    page.go("#view=search&lines=uses&query=attacked&filter.score=1")
    assert {row["is_metaphor"] for row in page.save_table("#lines-save")} == {"0"}
    page.go("#view=search")
    page.click("#open-filters")
    page.focus("#filter-score")
    page.press("ArrowUp")
    assert page.input_value("#filter-score") == "0.55"
    page.fill("#filter-score", "50")
    assert "at most 1" in page.text("#score-fault")

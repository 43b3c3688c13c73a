"""The page's numbers against the study's tables, and what can be taken away from it."""

from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import fake_marks
import pytest
from fake_marks import read_csv, write_csv

STUDY = (*fake_marks.BY_FOLDER, "--metadata", "about.csv", "--time", "year")
STUDY += ("--topic", "MONEY=budget,bank,market", "--topic", "RULE=law,nation")

# For each link whose text is a count: that count, and how many lines it leads to.
FOLLOW_COUNTS = """async () => {
  const go = (address) => new Promise((done) => {
    addEventListener("hashchange", done, { once: true });
    location.hash = address;
  });
  const count = (text) =>
    Number(/(?:^|\\s)([\\d,]+)(?: [a-z]+)?$/.exec(text)?.[1].replace(",", ""));
  const shownBy = ({ title, textContent }) =>
    count(title ?? "") || count(textContent.replace(/ in [\\d,]+ words$/, ""));
  const links = [...document.querySelectorAll("main a[href*='view=search']")]
    .map((link) => [link.getAttribute("href"), shownBy(link)])
    .filter(([, shown]) => shown >= 0);
  const found = [];
  for (const [address, shown] of new Map(links)) {
    await go(address);
    found.push([address, shown, count(document.getElementById("count").textContent)]);
  }
  return found;
}"""


@pytest.fixture
def page(show, monkeypatch):
    # Just under and just over a filter's bound, once they are rounded as the tables round them.
    monkeypatch.setitem(fake_marks.KNOWN, "sailed", (0.69996, "VERB", 0.2996, "VEHICLE", "journey"))
    monkeypatch.setitem(fake_marks.KNOWN, "grew", (0.69994, "VERB", 0.2994, "PLANT", "plant"))
    monkeypatch.setitem(fake_marks.CHANCES, "grew", 0.3)  # In a mapping only through --topic.
    fake_marks.write_speeches()
    files = sorted(Path("speeches").glob("*/*"))
    about = [{"file": f.name, "year": 1990 + n, "side": "ab"[n % 2]} for n, f in enumerate(files)]
    write_csv("about.csv", about)
    Path("speeches/hawks/photo.jpg").write_bytes(b"\xff\xd8")
    with files[0].open("a") as file:
        file.write(" The law made a plan. The bank sailed, grew and attacked.")
    return show(*STUDY)


def test_each_filter_and_each_count_gives_what_the_tables_hold(page):
    words = read_csv("out/words.csv")
    marks = [row for row in words if row["label"] == "1"]
    year = {row["file"]: row["document_year"] for row in read_csv("out/texts.csv")}
    expected = {
        ("novelty", 0.3): [row for row in marks if float(row["novelty"] or -9) >= 0.3],
        ("score", 0.7): [row for row in marks if float(row["score"]) >= 0.7],
        ("score", 0.4): [row for row in words if float(row["score"]) >= 0.4],
        ("group", "doves"): [row for row in marks if row["group"] == "doves"],
        ("metadata.year", "1991"): [row for row in marks if year[row["file"]] == "1991"],
        ("domain_family", ""): [row for row in marks if not row["domain_family"]],
    }
    plain = {"pos": "VERB", "domain": "FIRE", "domain_family": "war", "target_domain": "MONEY"}
    for name, value in (plain | {"is_content": "1", "topic": "law", "lemma": "grow"}).items():
        expected[name, value] = [row for row in marks if row[name] == value]
    for (name, value), rows in expected.items():
        page.go("#" + urlencode({"view": "search", f"filter.{name}": value}))
        assert 0 < page.count() == len(rows) != len(marks), (name, value)
        assert page.locator("#chips .chip").count() == 1

    for view in ("mappings", "groups", "texts", "text", "mappings&filter.metadata.side=a"):
        page.go(f"#view={view}")
        found = page.evaluate(FOLLOW_COUNTS)
        assert found and [each for each in found if each[1] != each[2]] == []

    page.go("#view=mappings")
    saved = page.save_table("#mappings-save")
    names = {"Group": "group", "Target": "target", "Source": "source", "Metaphors": "metaphors"}
    shown = {tuple(row[name] for name in names): row for row in saved}
    for row in read_csv("out/mappings.csv"):
        own = shown.pop(tuple(row[name] for name in names.values()))
        assert float(own["Per 1,000 words"]) == pytest.approx(float(row["rate"]), abs=0.0006)
        assert float(own["95% interval, to"]) == float(row["rate_high"])
    assert saved and not shown
    page.follow("Groups")
    for own, row in zip(page.save_table("#groups-save"), read_csv("out/groups.csv"), strict=True):
        assert float(own["Per 1,000"]) == pytest.approx(float(row["content_rate"]), abs=0.006)
        assert float(own["Difference from the others"]) == float(row["content_difference"])


def test_findings_are_shown_sorted_and_taken_away(page):
    assert page.text("nav [aria-current]") == "Mappings"
    figure = ElementTree.parse(page.save("#time-svg", "time.svg"))
    assert len(figure.findall(".//*[@aria-roledescription='circle']")) == 12
    assert not figure.findall(".//{*}a")
    assert Path(page.save("#map-png", "map.png")).read_bytes().startswith(b"\x89PNG")

    page.follow("Groups")
    keyness = [row[:4] for row in page.rows("keyness")]
    assert ["attack", "lemma", "hawks", "more"] in keyness
    assert ["journey", "source", "hawks", "less"] in keyness
    page.go(
        page.locator("#keyness tr:has-text('attack'):has-text('hawks') a").first.get_attribute(
            "href"
        )
    )
    assert page.texts(".where")[0].startswith("hawks · h0.txt")
    page.follow("Texts")  # The count's conditions end with its lines.
    assert page.locator(".chip").count() == 0 and "only." not in page.url
    page.click("#texts th >> text=Metaphors")
    counts = sorted((int(row["metaphors"]) for row in read_csv("out/texts.csv")), reverse=True)
    assert [int(row[2]) for row in page.rows("texts")] == counts

    page.go("#view=search&query=the&lines=uses")
    copied = page.copy("#lines-copy").splitlines()
    assert len(copied) - 1 == page.count() > page.locator(".concordance li").count()
    page.go("#view=search&query=held&lines=uses")
    page.focus("#lines-more")
    page.press("Enter")
    assert page.evaluate("document.activeElement.matches('li:nth-child(51)') && scrollY > 500")
    page.go("#view=about")
    assert page.rows("left-out")[0][0].endswith("photo.jpg")


def test_many_groups_are_all_shown_and_printed(show):
    texts = {f"t/group {n}/a.txt": f"The plan grew in {n} days. It sailed." for n in range(60)}
    page = show("t", "--group-by", "folder", "--sample-size", 10, texts=texts)
    page.follow("Groups")
    assert len(page.rows("groups")) == 60 and len(page.rows("by-pos")[0]) == 61
    assert "Too small to test: group 0, " in page.text("#no-finding") and page.texts(".warnings li")
    page.set_viewport_size({"width": 360, "height": 640})
    page.eval_on_selector("#by-pos .scroll", "(table) => { table.scrollLeft = 900; }")
    assert 0 <= page.locator("#by-pos tbody th").first.bounding_box()["x"] < 20
    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert sum(name.startswith("group") for name in page.texts("#by-pos thead th")) == 60
    assert page.evaluate("document.documentElement.scrollWidth") <= 700

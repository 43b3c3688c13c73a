"""What a reader does with the page of `detect` and of `study`, in headless Chromium."""

import os
import shutil
from pathlib import Path

import fake_marks
import pytest
from fake_marks import read_csv
from playwright.sync_api import sync_playwright

from metaphor_allennlp.corpora.named import read_sentences

TEXT = "\U0001f600 She attacked the plan in May.\n\n=Hope held an ember, and it grew."
MARKUP = '<img src="x.png" onerror="document.title=1"></div></script><!-- $script &amp; {{x}}'
STUDY = ("study", "speeches", "--group-by", "folder", "--sample-size", 10, "-s", ".")
READY = "main[aria-busy=false]"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium or google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, allennlp, monkeypatch, empty_cache):
    """Runs a command and opens its page, which may ask for nothing and report no fault."""
    context = browser.new_context(viewport={"width": 1100, "height": 600})
    context.set_default_timeout(20_000)
    page, requests, faults = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", faults.append)
    page.on("pageerror", faults.append)

    def run(*arguments, texts=None, bare=False):
        fake_marks.install(monkeypatch, bare)
        for name, text in (texts or {}).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        arguments = ("detect", *texts, "--output-file", "report.html") if texts else arguments
        assert allennlp(*arguments)[0] == 0
        page.goto(Path("report.html").resolve().as_uri())
        page.wait_for_selector(READY)
        return page

    yield run
    context.close()
    assert (set(requests), faults) == ({Path("report.html").resolve().as_uri()}, [])


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def follow(page, name):
    old = page.query_selector("main > div > div")
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_function("(old) => !old.isConnected", arg=old)


def reload(page):
    page.reload()
    page.wait_for_selector(READY)


def texts_of(page, selector):
    return page.locator(selector).all_text_contents()


def rows_under(page, heading):
    rows = page.locator(f"h2:text-is('{heading}') ~ div").first.locator("tbody tr")
    return rows.evaluate_all("(rows) => rows.map((r) => [...r.cells].map((c) => c.textContent))")


def word(page, spelling):
    return page.locator(f"[data-word]:text-is('{spelling}')").first


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def download(page):
    with page.expect_download() as waiting:
        page.click("#download")
    waiting.value.save_as("checked.csv")
    return read_csv("checked.csv")


def test_the_users_text_stays_text_in_its_own_language(show):
    arabic = "هذا نص طويل باللغة العربية عن الاقتصاد والمدرسة والعمل في هذه البلاد الجميلة. " * 2
    page = show(texts={"a/essay.txt": TEXT, "a/<b>.txt": MARKUP, "b/essay.txt": arabic})
    assert [row[0] for row in rows_under(page, "Texts")] == [
        "a/essay.txt",
        "<b>.txt",
        "b/essay.txt",
    ]
    assert "no parts of speech (for ar)" in page.text_content("main")
    follow(page, "<b>.txt")
    assert texts_of(page, ".text") == [MARKUP] and page.locator("img, b").count() == 0
    follow(page, "Next text")
    assert [page.get_attribute(".text", name) for name in ("lang", "dir")] == ["ar", "rtl"]
    word(page, "هذا").click()
    press(page, "ArrowLeft")
    assert focused(page) == "نص"


def test_filters_move_the_marks_and_the_rate_and_outlast_a_reload(show):
    page = show(texts={"essay.txt": TEXT})
    assert texts_of(page, ".text") == [TEXT]
    assert texts_of(page, ".text mark") == ["attacked", "in", "ember", "grew"]
    assert (texts_of(page, ".text .fresh"), texts_of(page, ".text .faint")) == (["ember"], ["in"])
    assert page.text_content(".rate") == "307.7 metaphors per 1,000 words (4 of 13)"
    page.fill("#novelty", "0")
    assert texts_of(page, ".text mark") == ["ember", "grew"]
    page.click("#reset")
    page.select_option("#domain", "family:war")
    assert texts_of(page, ".text mark") == ["attacked"]
    page.click("#reset")
    page.select_option("#pos", "VERB")
    page.fill("#threshold", "0.6")
    reload(page)
    assert page.input_value("#threshold") == "0.6"
    assert page.text_content(".rate") == "333.3 metaphors per 1,000 words (1 of 3)"


def test_a_reader_labels_words_by_key_and_mouse_and_loses_none(show):
    page = show(texts={"essay.txt": TEXT})
    page.focus("#reset")
    press(page, "Tab", "ArrowDown", "y", "ArrowDown", "n", "ArrowRight", "y", "u", "Enter")
    assert focused(page) == "Add a mark"
    press(page, "Escape")
    assert focused(page) == "May" and page.is_hidden("#panel")
    word(page, "held").click()
    assert page.text_content("#verdict") == "Not marked: score 0.499"
    assert texts_of(page, "#panel td")[:2] == ["2.0", "0.0"]
    page.click("#yes")
    word(page, "grew").click()
    assert texts_of(page, "dd") == ["grow", "verb", "0.00", "plant (plant)"]
    reload(page)
    assert texts_of(page, ".text .accepted") == ["attacked", "held"]
    assert texts_of(page, ".text .rejected") == ["in"]

    rows = download(page)
    assert [TEXT[int(r["start"]) : int(r["end"])] for r in rows] == ["attacked", "in", "held"]
    assert rows[2]["sentence"].startswith("'=")
    found = [(s.words[t.index], t.label) for s in read_sentences("checked.csv") for t in s.targets]
    assert found == [("attacked", 1), ("in", 0), ("held", 1)]


def test_from_the_overview_to_a_word_in_its_text(show):
    fake_marks.write_speeches()
    page = show(*STUDY)
    expected = [
        [row["group"], *(float(row[name]) for name in ("rate", "rate_low", "rate_high"))]
        for row in sorted(read_csv("groups.csv"), key=lambda row: -float(row["rate"]))
    ]
    for (name, rate, interval, *_), row in zip(rows_under(page, "Groups"), expected, strict=True):
        shown = [name, *map(float, (rate, *interval.split(" to ")))]
        assert shown == pytest.approx(row, abs=0.056)
    follow(page, "attack")
    assert page.text_content("#found") == "42 metaphors in 42 words."
    page.fill("#query", "H*ld")
    assert page.locator(".concordance li").count() == 0
    page.check("#literal")
    page.click("#more")
    assert texts_of(page, ".concordance [data-word]") == ["held"] * 60
    # A scroll that ends just as a link is followed must not take the reader back.
    page.evaluate("location.hash = 'view=fresh'; dispatchEvent(new Event('scrollend'))")
    page.wait_for_selector("h2:text('Freshest')")
    follow(page, "Domains")
    assert ["journey", "70.7", "0.0"] in rows_under(page, "Domains")
    follow(page, "journey")
    assert set(texts_of(page, ".concordance [data-word]")) == {"sailed"}
    page.click("#reset")
    follow(page, "Freshest")
    assert texts_of(page, ".lines mark")[31:33] == ["ember", "sailed"]
    follow(page, "h0.txt")
    assert (page.text_content("article h2"), focused(page)) == ("h0.txt", "ember")


def test_the_sample_is_worked_through_and_gives_corrected_rates(show):
    fake_marks.write_speeches()
    page = show(*STUDY)
    sample = read_csv("sample.csv")
    follow(page, "Sample")
    assert page.text_content("blockquote").strip() == sample[0]["sentence"]
    page.click("#metaphor")
    press(page, "ArrowLeft", *"n" * 8)
    reload(page)
    assert "8 of 20" in page.text_content("#progress")
    press(page, *"y" * 12)
    labels = {(row["file"], row["start"]): row["label"] for row in download(page)}
    assert [labels[row["file"], row["start"]] for row in sample] == ["0"] * 8 + ["1"] * 12
    page = show(*STUDY, "--checked", "checked.csv")
    shown = {row[0]: row for row in rows_under(page, "Corrected rates")}
    for row in read_csv("groups.csv"):
        _, rate, _, words, *_ = shown[row["group"]]
        assert float(rate.split()[0]) == pytest.approx(float(row["checked_rate"]), abs=0.056)
        assert words == "10"


def test_a_long_text_on_a_phone_and_on_paper(show):
    page = show(texts={"long.txt": "It grew. " + "The plan was a law. " * 350 + "We sailed."})
    page.set_viewport_size({"width": 360, "height": 640})
    word(page, "grew").click()
    page.evaluate("document.querySelector('aside').scrollTop = 200")
    assert page.evaluate("document.querySelector('aside').scrollTop") > 0
    press(page, "ArrowDown")
    assert focused(page) == "sailed" and "Part 2 of 2" in page.text_content(".paging")
    assert page.evaluate("document.querySelector('aside').scrollTop") == 0
    assert page.evaluate("scrollY > 1000 && document.documentElement.scrollWidth <= 360")
    assert 0 < page.locator(".rate").bounding_box()["y"] < 200
    page.click("#close")
    assert page.is_hidden("#panel") and focused(page) == "sailed"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert texts_of(page, ".text mark") == ["grew", "sailed"] and page.is_hidden("nav")


def test_marks_show_in_any_colours_and_to_a_screen_reader(show):
    page = show(texts={"essay.txt": TEXT}, bare=True)
    assert "no parts of speech, novelty, or domains" in page.text_content("main")
    assert page.is_disabled("#novelty") and page.locator(".fresh").count() == 0
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    assert sum(node.get("name", {}).get("value") == " (metaphor)" for node in nodes) == 4

    def style(selector, name):
        return page.eval_on_selector(selector, f"(each) => getComputedStyle(each).{name}")

    light = style("body", "backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert style("body", "backgroundColor") != light
    page.emulate_media(forced_colors="active")
    assert style(".text mark", "textDecorationLine") == "underline"
    assert style(".text mark", "backgroundColor") != style(".text span", "backgroundColor")

"""Reading and searching texts on the page, in headless Chromium."""

import fake_marks

from metaphor_allennlp.core.marks.columns import COLUMNS, Column

TEXT = "\U0001f600 She attacked the plan in May.\n\n=Hope held an ember, and it grew."
MARKUP = '<img src="x.png" onerror="document.title=1"></div></script><!-- $script &amp; {{x}}'
ARABIC = "هذا نص طويل باللغة العربية عن الاقتصاد والمدرسة والعمل في هذه البلاد الجميلة. " * 2


def test_the_users_text_stays_text_in_its_own_language(show):
    page = show(texts={"a/essay.txt": TEXT, "a/<b>.txt": MARKUP, "b/essay.txt": ARABIC})
    page.follow("Texts")
    assert [row[0] for row in page.rows("texts")] == ["a/essay.txt", "<b>.txt", "b/essay.txt"]
    page.follow("<b>.txt")
    assert page.texts(".text") == [MARKUP] and page.locator("img").count() == 0
    page.follow("Next text")
    assert [page.get_attribute(".text", name) for name in ("lang", "dir")] == ["ar", "rtl"]
    page.word("هذا").click()
    page.press("ArrowLeft")
    assert page.focused() == "نص"
    page.follow("About")
    assert "part of speech (for ar)" in page.text("main")


def test_marks_and_their_values_follow_the_filters_and_the_declared_columns(show, monkeypatch):
    monkeypatch.setitem(COLUMNS, "force", Column("force", "number", "how strong", limits=(0, 9)))
    tagged = fake_marks.Engine.tagged
    with_force = lambda s, words, e: tagged(s, words, e) | {"force": [len(w) for w in words]}  # noqa: E731
    monkeypatch.setattr(fake_marks.Engine, "tagged", with_force)
    page = show(texts={"essay.txt": TEXT})
    assert page.texts(".text") == [TEXT]
    assert page.texts(".text mark") == ["attacked", "in", "ember", "grew"]
    assert (page.texts(".text .novel"), page.texts(".text .faint")) == (["ember"], ["in"])
    assert page.text(".rate") == "4 metaphors in 13 words: 307.7 per 1,000"
    page.word("ember").click()
    facts = dict(zip(page.texts("dt"), page.texts("dd"), strict=True))
    assert facts["Novelty"] == "0.900 (-1 to 1)" and facts["Force"] == "5.000 (0 to 9)"
    assert (facts["Source"], facts["Topic"]) == ("fire", "an")
    assert page.texts("#panel td")[:2] == ["2.5", "0.0"]

    page.click("#open-filters")
    page.fill("#filter-force", "5")
    assert page.texts(".text mark") == ["attacked", "ember"]
    page.click("#reset")
    page.select_option("#filter-pos", label="verb")
    page.fill("#filter-score", "0.4")
    page.reload()
    assert page.texts(".chip") == ["Part of speech: verb", "Score from 0.4"]
    assert page.text(".rate").startswith("3 metaphors in 3 words")
    assert "adds 1 word" in page.text("#lowered")
    page.follow("Concordance")
    rows = page.save_table("#lines-save")
    assert [(row["found"], row["force"]) for row in rows][:2] == [("attacked", "8"), ("held", "4")]
    assert rows[1]["left"] == "'=Hope"


def test_search_finds_phrases_topics_neighbours_and_says_what_filters_hide(show):
    text = 'The economy sailed on. A "storm" grew, and we don\'t care. The law grew in time. '
    page = show(texts={"a.txt": text + "The economy grew. " + "经济正在下沉。"})
    page.follow("Concordance")

    def found(query, **others):
        for name, value in ({"near": "", "topic": ""} | others | {"query": query}).items():
            page.fill(f"#{name}", value)
        return page.text("#found"), page.texts(".found")

    assert found("GROW")[1] == ["grew"] * 3 and found("sail*, in")[1] == ["sailed", "in"]
    assert found("law grew")[1] == ["law grew"] and found("time the economy")[1] == []
    assert found("economy")[0] == "0 metaphors in 2 uses. It is the topic of 2 metaphors."
    assert found("", topic="economy")[1] == ["sailed", "grew"]
    page.select_option("#within", "2")
    assert found("grew", near="time")[1] == ["grew"]
    assert found("zebra")[0].startswith("No such word")
    page.select_option("#lines", "uses")
    for query in ("“storm”", "'storm'", "don’t", "经济", "下沉"):
        assert found(query)[0].startswith("1 use"), query
    page.go("#view=search&query=sailed&filter.domain_family=plant")
    assert page.text("#found") == "0 metaphors in 0 uses. Filters hide 1 more."


def test_a_long_text_on_a_phone_and_on_paper(show):
    dense = "It sailed and attacked an ember, and grew. " * 4
    text = "It grew. " + "The plan was a law. " * 350 + dense
    page = show("long.txt", texts={"long.txt": text})
    page.set_viewport_size({"width": 360, "height": 640})
    page.go("#view=text")
    page.word("grew").click()
    page.press("ArrowDown")
    assert page.focused() == "sailed" and "Part 2 of 2" in page.text(".paging")
    assert page.evaluate("scrollY > 1000 && document.documentElement.scrollWidth <= 360")
    header, word = (page.locator(each).bounding_box() for each in (".heading", ".chosen"))
    assert header["y"] + header["height"] < word["y"] < page.locator("aside").bounding_box()["y"]
    assert page.text(".text .cluster") == dense[3:-2]
    page.click("#close")
    assert page.is_hidden("#panel") and page.focused() == "sailed"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.text(".text") == text and page.is_hidden("nav")


def test_marks_show_in_any_colours_and_to_a_screen_reader(show):
    page = show(texts={"essay.txt": TEXT}, bare=True)
    assert "Mappings" not in page.text("nav") and page.locator("#filter-novelty").count() == 0
    nodes = page.context.new_cdp_session(page.page).send("Accessibility.getFullAXTree")["nodes"]
    assert sum(node.get("name", {}).get("value") == " (metaphor)" for node in nodes) == 4

    def style(selector, name):
        return page.eval_on_selector(selector, f"(each) => getComputedStyle(each).{name}")

    light = style("body", "backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert style("body", "backgroundColor") != light
    page.emulate_media(forced_colors="active")
    assert style(".text mark", "textDecorationLine") == "underline"
    assert style(".text mark", "backgroundColor") != style(".text span", "backgroundColor")

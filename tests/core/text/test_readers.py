import gzip

import pytest
from made_files import STRICT, docx, parts, pdf, prose, xlsx, zipped

from metaphor_allennlp import MetaphorError, MetaphorWarning
from metaphor_allennlp.core.errors import LeftOutWarning
from metaphor_allennlp.core.text.readers import limits

pytestmark = STRICT


PAGE = """<!DOCTYPE html><html><head><title>Home</title><style>p { margin: 0 }</style>
<body><header>The Daily Post</header><nav><a href="/">Menu</a></nav><!-- a remark -->
<article><header><h1>Hopes   sink</h1></header><p>Prices <em>so</em>ared &amp;
 fell.<script>track("it")</script><p hidden>Log in<br></p></p>
<pre>x = 1</pre><ul><li>One<li>Two<br>lines</ul></article><footer>Contact us</footer>"""


@pytest.mark.parametrize("name", ["page.html", "PAGE.HTM", "page.html.gz", "page"])
def test_a_web_page_gives_its_prose_alone(name):
    content = gzip.compress(PAGE.encode()) if name.endswith(".gz") else PAGE
    assert prose(name, content) == "Hopes sink\n\nPrices soared & fell.\n\nOne\n\nTwo\nlines\n\n"


def test_a_page_with_a_main_part_gives_only_that():
    assert prose("a.html", "<div>Accept cookies</div><main>It sank.</main>") == "It sank.\n\n"


def test_a_page_is_read_in_the_encoding_that_it_names():
    page = '<meta charset="windows-1251"><p>Цены'
    assert prose("a.html", page.encode("cp1251")) == "Цены\n\n"
    assert prose("a.html", page.encode("koi8-r"), encoding="koi8-r") == "Цены\n\n"
    assert prose("a.html", '<meta charset="ISO-8859-1">“a”'.encode("cp1252")) == "“a”\n\n"


def test_unclosed_tags_lose_nothing():
    assert prose("a.html", "<p><font>It sank." * 3000) == "It sank.\n\n" * 3000


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.html", "<script>go()</script>", "no prose"), ("a.md", "    It sank." * 9, "as code")],
)
def test_a_file_with_no_prose_says_so(name, content, cause):
    with pytest.warns(MetaphorWarning) as caught:
        assert prose(name, content) == ""
    assert cause in str(caught[0].message)


def test_markdown_loses_its_marks_links_and_code():
    text = "---\ntitle: x\n---\n# Hopes\n\nThey *sank* [fast](http://a.b/c).\n\n```\nx = 1\n```\n"
    table = "\n| Up | Down |\n| - | - |\n"
    assert prose("a.md", text + table) == "Hopes\n\nThey sank fast.\n\nUp\n\nDown\n\n"


def test_a_pdf_has_its_words_rejoined():
    lines = ["They at-", "tacked the well-", "worn plan of the anti-", "Soviet bloc."]
    expected = "They attacked the well-worn plan of the anti-Soviet bloc."
    assert " ".join(prose("a.pdf", pdf(lines)).split()) == expected


def test_a_pdf_is_rejoined_by_the_dictionary_of_its_language():
    lines = ["El gobierno no sabe lo que va a con-", "tar a los ciudadanos, que ya no pueden con"]
    lines += ["el peso de los impuestos ni con los precios de la comida y de la luz."]
    assert "contar" in prose("a.pdf", pdf(lines))


def test_a_pdf_loses_its_running_heads_and_page_numbers():
    bodies = [["Hopes sank and"], ["prices soared in", "1984."], ["The end"]]
    pages = [[f"Review of 2020, page {n}", *body, f"- {n} -"] for n, body in enumerate(bodies)]
    assert prose("a.pdf", pdf(*pages)) == "Hopes sank and\nprices soared in\n1984.\nThe end\n"


def test_a_scan_says_that_it_has_no_text():
    picture = "0 0 100 100 re f"
    with pytest.raises(MetaphorError, match="a.pdf: has no text layer"):
        prose("a.pdf", pdf(picture))
    with pytest.warns(MetaphorWarning, match="on page 2; if"):
        assert prose("a.pdf", pdf(["It sank."], picture, "")) == "It sank.\n"


@pytest.mark.parametrize(
    "ending", ["docx", "epub", "ods", "odt", "pdf", "rtf", "srt", "vtt", "xls", "xlsx"]
)
def test_a_file_that_is_not_what_its_name_says(ending):
    with pytest.raises(MetaphorError, match=rf"^a\.{ending}: "):
        prose(f"a.{ending}", "It sank.")


def test_a_file_past_a_limit_is_refused(monkeypatch):
    for name in ("MARKUP_MEGABYTES", "PAGES", "CELLS", "OPEN_TAGS"):
        monkeypatch.setattr(limits, name, 1)
    for name, content, cause in [
        ("a.docx", docx(" " * 10**6), "over 1 MB"),
        ("a.html.gz", gzip.compress(b" " * (10**6 + 1)), "over 1 MB"),
        *((f"a.{kind}", " " * (10**6 + 1), "over 1 MB") for kind in ("md", "rtf", "srt", "xml")),
        *(
            (f"a.{k}", zipped({"a.xml": " " * 2 * 10**6}), "over 1 MB")
            for k in ("epub", "odt", "ods")
        ),
        ("a.html", "<div><div>", "over 1 open tags"),
        ("a.pdf", pdf(["One"], ["Two"]), "over 1 pages"),
        ("a.xlsx", xlsx([["text", "year"]]), "over 1 cells"),
    ]:
        with pytest.raises(MetaphorError, match=cause):
            prose(name, content)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<p>One.<p hidden>Wait<p>Two.<li style='display: none'>No<li>Three.", "One. Two. Three."),
        ("<head><title/><script src='a'/></head><p>It sank.</p>", "It sank."),
        ("<p>Hi.</p><aside><h1>Debt</h1><p>It grew.</p></aside><aside>Ads", "Hi. Debt It grew."),
        ("<p>It sank<sup>12</sup> on the 3<sup>rd</sup>.", "It sank[12] on the 3rd."),
    ],
)
def test_a_page_is_parsed_as_a_browser_parses_it(page, expected):
    assert parts("a.html", page)[0][2] == expected


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [("gb2312", "gb18030", "朱镕基𠮷"), ("Shift_JIS", "cp932", "①髙")],
)
def test_a_declared_encoding_stands_for_its_superset(label, encoding, text):
    assert prose("a.html", f"<meta charset={label}>{text}".encode(encoding)) == f"{text}\n\n"


def test_a_page_that_is_mostly_left_out_says_so():
    with pytest.warns(LeftOutWarning, match=r"most of its text \(20 words\), in the page's header"):
        assert prose("a.html", f"<p>Hi.<aside>{'It sank. ' * 10}") == "Hi.\n\n"


def test_markdown_loses_nothing_to_a_placeholder_or_a_footnote():
    text = "To <textarea> Lee[^a].\n\nIt <b>sank</b>.<!-- no -->\n\n[^a]: Ibid.\n"
    assert prose("a.md", text) == "To Lee.\n\nIt sank.\n\nIbid.\n\n"


def test_a_word_is_rejoined_across_pages():
    pages = [["The debt is stran-", "1"], ["gling the town.", "2"]]
    assert prose("a.pdf", pdf(*pages)).split() == [
        "The",
        "debt",
        "is",
        "strangling",
        "the",
        "town.",
    ]


def test_a_pdf_is_read_by_where_its_characters_stand():
    shown = "[(Staff of the offi )278(ce sank)]TJ 4 Ts (2)Tj 0 Ts ( in mpg4.)Tj"
    drawn = f"BT /F 10 Tf 50 700 Td {shown} ET"
    assert prose("a.pdf", pdf(drawn)) == "Staff of the office sank[2] in mpg4.\n"


def book(**more):
    items = "".join(
        f'<item id="{name}" href="{name}%20page.xhtml" media-type="application/xhtml+xml" {rest}/>'
        for name, rest in [("a", ""), ("b", ""), ("toc", 'properties="nav"')]
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in ("toc", "b", "a"))
    return zipped(
        {
            "META-INF/container.xml": '<c><rootfile full-path="book/p.opf"/></c>',
            "book/p.opf": f"<package><title>No</title>{items}{spine}</package>",
            "book/toc page.xhtml": "<p>Contents",
            "book/a page.xhtml": '<p>It <span epub:type="pagebreak">7</span>rose.',
            "book/b page.xhtml": "<title/><header>One</header><p>It sank.",
            **more,
        }
    )


def test_a_book_is_read_in_the_order_of_its_spine():
    assert prose("a.epub", book()) == "One\n\nIt sank.\n\nIt rose.\n\n"
    locked = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a%20page.xhtml"/></e>'}
    with pytest.raises(MetaphorError, match="rights management"):
        prose("a.epub", book(**locked))

import datetime
import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from metaphor_allennlp import MetaphorError, MetaphorWarning, read_documents
from metaphor_allennlp.text.readers import limits

pytestmark = pytest.mark.filterwarnings("error::metaphor_allennlp.MetaphorWarning")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def prose(name, content, **options):
    (document,) = read_documents(saved(name, content), **options)
    return "".join(document.text)


def pdf(*pages):
    """A page is a list of lines, or the operators that draw it."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 600 800]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        shown = "".join(f"({line})Tj T* " for line in page)
        drawn = page if isinstance(page, str) else f"BT /F 10 Tf 12 TL 50 700 Td {shown}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def docx(body, footnote=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    note = f'<w:footnote w:id="2"><w:p>{run(footnote)}</w:p></w:footnote>'
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        document = f"<w:document {space}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
        archive.writestr("word/footnotes.xml", f"<w:footnotes {space}>{note}</w:footnotes>")
    return content.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def xlsx(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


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


def test_a_word_file_reads_as_if_its_changes_were_accepted():
    changes = f"<w:del><w:r><w:delText>rose</w:delText></w:r></w:del><w:ins>{run('sank.')}</w:ins>"
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    table = f"<w:tbl><w:tr><w:tc><w:p>{run('A cell &lt;b&gt;')}</w:p></w:tc></w:tr></w:tbl>"
    content = docx(f"<w:p>{run('Ho')}{run('pes ')}{changes}{note}</w:p>{table}", "A note.")
    assert prose("a.docx", content) == "Hopes sank.[1]\n\nA cell <b>\n\nA note.\n\n"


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


SRT = """
1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>Our hopes</i>
sank in

2
00:00:03,000 --> 00:00:04,000
1984 & rose.
"""
VTT = """WEBVTT

NOTE a remark

first
00:01.000 --> 00:02.000 align:start
<v Ann>Our hopes sank in

NOTE another

second
00:03.000 --> 00:04.000
1984 &amp; rose.
"""
ROLLING = """WEBVTT

00:01.000 --> 00:02.000
Our<00:01.500><c> hopes sank in</c>

00:02.000 --> 00:03.000
Our hopes sank in
1984<00:02.500><c> &amp; rose.</c>
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.srt", SRT),
        ("a.SRT", SRT.replace("\n", "\r\n").encode("utf-16")),
        ("a.vtt", VTT),
        ("a.txt", VTT.encode("utf-8-sig")),
        ("a.vtt", ROLLING),
    ],
)
def test_subtitles_give_what_is_said_once(name, content):
    assert prose(name, content) == "Our hopes sank in 1984 & rose.\n"


@pytest.mark.parametrize("ending", ["docx", "pdf", "srt", "vtt", "xlsx"])
def test_a_file_that_is_not_what_its_name_says(ending):
    with pytest.raises(MetaphorError, match=rf"^a\.{ending}: "):
        prose(f"a.{ending}", "It sank.")


def test_a_file_past_a_limit_is_refused(monkeypatch):
    for name in ("MARKUP_MEGABYTES", "PAGES", "CELLS"):
        monkeypatch.setattr(limits, name, 1)
    for name, content, cause in [
        ("a.docx", docx(" " * 10**6), "over 1 MB"),
        ("a.html.gz", gzip.compress(b" " * (10**6 + 1)), "over 1 MB"),
        ("a.pdf", pdf(["One"], ["Two"]), "over 1 pages"),
        ("a.xlsx", xlsx([["text", "year"]]), "over 1 cells"),
    ]:
        with pytest.raises(MetaphorError, match=cause):
            prose(name, content)


RECORDS = [{"Full Text": "Hopes, sank.\nThey rose.", "Day": "1961-01-20"}, {"Full Text": None}]
TABLES = {
    "a.csv": 'Full Text,Day\n"Hopes, sank.\nThey rose.",1961-01-20\n,\n,1962\n',
    "b.CSV": 'Speeches;\n\nday;FULL TEXT\r\n1961-01-20;"Hopes, sank.\nThey rose."\r\n1962;\r\n',
    "a.tsv": 'Full Text\tDay\n"Hopes, sank.\nThey rose."\t1961-01-20\n\t1962\n',
    "a.jsonl": "\n".join(json.dumps({"Day": "1962"} | record) for record in RECORDS),
    "a.xlsx": xlsx(
        [],
        [
            ["Speeches"],
            ["Day", "Full Text"],
            [datetime.date(1961, 1, 20), "Hopes, sank.\nThey rose."],
            [],
            [1962],
        ],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_a_document_a_row(name):
    documents = read_documents(saved(name, TABLES[name]), text_column="Full text")
    assert [(each.text, each.metadata) for each in documents] == [
        ("Hopes, sank.\nThey rose.", {"day": "1961-01-20"}),
        ("", {"day": "1962"}),
    ]
    for column in (None, "body"):
        with pytest.raises(MetaphorError, match="columns: (full_text, day|day, full_text)$"):
            prose(name, TABLES[name], text_column=column)


def test_a_row_is_named_by_its_line_and_may_be_long():
    speech = "It sank. " * 20_000 + "End."
    (document,) = read_documents(saved("a.csv", f"text\n\n{speech}\n"), text_column="text")
    assert (document.name, document.text) == ("a.csv#3", speech)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": "It sank."}\n{"body": "No."}', "line 2: the key 'text' is missing"),
        ("a.jsonl", '{"text": ["It", "sank"]}', "line 1: 'text' is not a text"),
        ("a.csv", "text,year\nHopes, sank,1961", "line 2: 3 cells under 2"),
        ("a.xlsx", xlsx([["text", "Text"]]), "line 1: two columns are named"),
        ("a.txt", "It sank.", "needs a file that ends in .csv"),
    ],
)
def test_a_bad_table_is_named_with_its_line(name, content, cause):
    with pytest.raises(MetaphorError, match=cause):
        prose(name, content, text_column="text")


def test_a_sheet_that_is_not_read_is_named():
    with pytest.warns(MetaphorWarning, match="and not 'Sheet1'"):
        assert prose("a.xlsx", xlsx([["text"], ["One"]], [["Two"]]), text_column="text") == "One"

"""What other programs export: stamped lines, tags, added rows, markup and archives."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

from metaphor_allennlp import MetaphorError, MetaphorWarning, read_documents
from metaphor_allennlp.core.corpora import named_texts
from metaphor_allennlp.core.text import zip_folders

pytestmark = pytest.mark.filterwarnings("ignore::metaphor_allennlp.MetaphorWarning")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content=None, **options):
    """Each document's words, and its metadata's values."""
    if content is not None:
        Path(name).write_text(content, encoding="utf-8")
    found = read_documents(name, **options)
    return [(" ".join("".join(each.text).split()), *each.metadata.values()) for each in found]


@pytest.mark.parametrize(
    "stamp",
    [
        "0{day}/03/2024, 18:0{day} - ",
        "3/{day}/24, 6:0{day}\u202fPM - ",
        "\u200e[0{day}.03.24, 18:0{day}:59] ",
        "[2024-03-0{day} 18:0{day}] ",
    ],
)
def test_a_chat_keeps_its_speakers_and_dates_and_loses_its_notices(stamp):
    entries = [(1, "Messages are encrypted."), (1, "mum: Hopes sank.\nSo: did I")]
    entries += [(1, "+44 7700 900123: <Media omitted>"), (2, "+44 7700 900123: It grew.")]
    entries += [(2, "mum: \u200eimage omitted"), (2, "mum: Good <This message was edited>")]
    chat = "\n".join(stamp.format(day=day) + text for day, text in entries)
    with pytest.warns(MetaphorWarning, match=r"the app's own notices \(4\)"):
        assert read("chat.txt", chat) == [
            ("Hopes sank. So: did I", "mum", "2024-03-01"),
            ("It grew.", "+44 7700 900123", "2024-03-02"),
            ("Good", "mum", "2024-03-02"),
        ]


def test_a_speech_recognisers_times_and_speakers():
    timed = "[00:00.000 --> 00:02.000]  Hopes\n[00:02.000 --> 00:04.000]  sank. Note: it grew.\n"
    assert read("a.txt", timed) == [("Hopes sank. Note: it grew.",)]
    turns = [("Hopes sank.", "SPEAKER_00"), ("It grew.", "SPEAKER_01")]
    lines = [f"[{who}]: {text}\n" for text, who in turns]
    assert read("b.txt", "".join(lines)) == turns
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{line}\n" for n, line in enumerate(lines, 1))
    assert read("c.srt", "".join(cues)) == turns
    notes = "[1.2] Hopes sank.\n" + "It grew.\n" * 3
    assert read("d.txt", notes) == [(" ".join(notes.split()),)]


VERTICAL = "<doc>\n<s>\nOur\twe\tDET\nhopes\thope\tNOUN\nsank\tsink\tVERB\n<g/>\n!\t!\tX\n</s>\n"
CONLL = "# text = x\n1\tOur\twe\n2\thopes\thope\n3-4\tsank!\t_\n3\tsank\tsink\n4\t!\t!\n\n"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.vrt", VERTICAL, "Our hopes sank!"),
        ("a.txt", VERTICAL, "Our hopes sank!"),
        ("a.txt", CONLL, "Our hopes sank !"),
        ("a.txt", "Our_PRP$ hopes_NNS sank_VBD ._.", "Our hopes sank ."),
        ("ca01", "\tOur/pp$ 1/2/cd hopes/nns sank/vbd ./.", "Our 1/2 hopes sank ."),
        ("a.txt", "Hopes and/or my_plan sank.", "Hopes and/or my_plan sank."),
    ],
)
def test_tagged_text_gives_its_words(name, content, words):
    assert read(name, content) == [(words,)]


def test_an_unknown_format_is_not_counted_in_silence():
    with pytest.warns(MetaphorWarning, match="67% of its tokens are not words, such as 't=0'"):
        read("a.txt", "".join(f"t={n} id|7 sank\n" for n in range(9)))


@pytest.mark.parametrize(("name", "gap"), [("a.txt", "\r\n\r\n"), ("a.html", "<p>")])
def test_project_gutenbergs_header_and_licence(name, gap):
    marks = [f"*** {edge} OF THE PROJECT GUTENBERG EBOOK TIDES ***" for edge in ("START", "END")]
    with pytest.warns(MetaphorWarning, match="left out Project Gutenberg's header and licence"):
        book = gap.join(["Title", marks[0], "Hopes sank.", marks[1], "Terms."])
        assert read(name, book) == [("Hopes sank.",)]


def test_what_an_exporter_adds_to_a_table():
    survey = 'who,text\nWho?,Tell us\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\nx,It grew.'
    assert read("a.csv", survey, text_column="text") == [("It grew.", "x")]
    posts = "who,text\nx,[removed]\n[deleted],It\\ngrew.\nNA,See C:\\new\ny,NA"
    with pytest.warns(MetaphorWarning) as caught:
        assert read("a.csv", posts, text_column="text") == [("It grew.", ""), ("See C:\\new", "")]
    messages = " ".join(str(each.message) for each in caught)
    assert "a.csv#2: has [removed]" in messages and "NA in who, text is taken for" in messages
    assert read("a.csv", '"who","text"\n"NA","Go."', text_column="text") == [("Go.", "NA")]


def test_markup_that_broke_or_lost_prose():
    page = '<p>Hopes<a role="doc-pagebreak"/> <![CDATA[sank]]>.<br/><a href=/x/>Go</a> on.</p>'
    assert read("a.xhtml", page) == [("Hopes sank. Go on.",)]
    body = (
        'It sky \n<lb break="no"/> rocketed<pause/>and <app><rdgGrp><rdg>rose</rdg></rdgGrp>'
        "<rdg>fell</rdg></app> <app><rdg>down</rdg><lem>up</lem></app>. "
        '<w join="right">ca</w> <w>n</w>\n<w join="left">not</w>'
    )
    tei = f"<TEI><text><body><p>{body}</p></body></text></TEI>"
    assert read("a.xml", tei) == [("It skyrocketed and rose up. cannot",)]
    code = r"{\rtf1 It {\deleted a {\b b} \{ c }sank \v d {\i e}\v0 today.\par}"
    assert read("a.rtf", code) == [("It sank today.",)]


def test_a_formula_with_no_saved_value_is_named():
    book = openpyxl.Workbook()
    for row in (["text"], ["It grew."], ["=A2"]):
        book.active.append(row)
    book.save("a.xlsx")
    with pytest.warns(MetaphorWarning, match="the formula in A3 has no saved value"):
        assert read("a.xlsx", text_column="text") == [("It grew.",)]


def test_a_bad_table_stops_no_other():
    Path("bad.csv").write_text("other\nNo.")
    Path("good.csv").write_text("text\nIt grew.")
    bad, good = read_documents("bad.csv", "good.csv", text_column="text")
    assert good.text == "It grew."
    with pytest.raises(MetaphorError, match="bad.csv: has no column 'text'"):
        list(bad.text)


def test_a_zip_is_read_as_a_folder(monkeypatch):
    files = {"b/2.html": "<p>It grew.", "a/1.txt": "Hopes sank.", "__MACOSX/a/1.txt": "x"}
    files |= {"../up.txt": "x", "a/inner.zip": "x", "c.csv": "text\nGo on."}
    for name in ("texts.zip", "large.zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in files.items():
                archive.writestr(member, content)
    with pytest.warns(MetaphorWarning) as caught:
        found = read("texts.zip", text_column="text")
    assert found == [("Hopes sank.",), ("It grew.",), ("Go on.",)] and len(caught) == 2
    monkeypatch.setattr(zip_folders, "MOST_FILES", 5)
    with pytest.raises(MetaphorError, match="large.zip: holds over 5 files"):
        read("large.zip")
    with pytest.raises(MetaphorError, match="is damaged, or is not a zip"):
        read("a.zip", "PK")


def test_the_named_speeches_have_no_garbled_punctuation(monkeypatch):
    monkeypatch.setattr(named_texts, "as_stored", lambda _: {"a": "rest¡Xand ¡§ours¡¨, it¡¦s ½¢"})
    assert named_texts.read("inaugural") == {"a": "rest—and “ours”, it’s ½¢"}

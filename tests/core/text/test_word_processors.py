import pytest
from made_files import STRICT, docx, open_document, prose, run

from metaphor_allennlp.core.errors import LeftOutWarning

pytestmark = STRICT


def test_a_word_file_reads_as_if_its_changes_were_accepted():
    changes = f"<w:del><w:r><w:delText>rose</w:delText></w:r></w:del><w:ins>{run('sank.')}</w:ins>"
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    table = f"<w:tbl><w:tr><w:tc><w:p>{run('A cell &lt;b&gt;')}</w:p></w:tc></w:tr></w:tbl>"
    content = docx(f"<w:p>{run('Ho')}{run('pes ')}{changes}{note}</w:p>{table}", "A note.")
    assert prose("a.docx", content) == "Hopes sank.[1]\n\nA cell <b>\n\nA note.\n\n"


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    return f"{begin}{code}{separate}{result}{end}"


BOX = f"<w:txbxContent><w:p>{run('A box.')}</w:p></w:txbxContent>"
BOTH_WAYS = f"<AlternateContent><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></AlternateContent>"
BODIES = {
    "simple field": f"{run('It ')}<w:fldSimple>{run('sank.')}</w:fldSimple>",
    "nested fields": run("It ") + field(field("", run("code")), run("sank.")),
    "page break": f'{run("It")}<w:r><w:br w:type="page"/></w:r>{run("sank.")}',
    "initial": f'<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("I")}</w:p><w:p>{run("t sank.")}',
    "deleted break": f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('It ')}</w:p><w:p>{run('sank.')}",
    "broken field": f'<w:r><w:fldChar w:fldCharType="begin"/></w:r></w:p><w:p>{run("It sank.")}',
    "moved": f"<w:moveFrom>{run('It ')}</w:moveFrom><w:moveTo>{run('It sank.')}</w:moveTo>",
    "not hidden": run("It sank.", '<w:vanish w:val="0"/>'),
}


@pytest.mark.parametrize("way", BODIES)
def test_a_sentence_in_word_is_read_whole(way):
    assert prose("a.docx", docx(f"<w:p>{BODIES[way]}</w:p>")) == "It sank.\n\n"


def test_a_text_box_is_read_once_and_after_its_paragraph():
    body = f"<w:p>{run('It ')}<w:r>{BOTH_WAYS}</w:r>{run('sank.')}</w:p>"
    assert prose("a.docx", docx(body)) == "It sank.\n\nA box.\n\n"


def test_an_embedded_part_is_read_or_named():
    body = '<w:altChunk w:id="html"/><w:altChunk w:id="mht"/>'
    with pytest.warns(LeftOutWarning, match="the embedded part word/part.mht"):
        assert prose("a.docx", docx(body, html="<p>It sank.", mht="...")) == "It sank.\n\n"


def test_hidden_text_is_left_out_and_counted():
    styles = (
        '<w:style w:styleId="a"><w:basedOn w:val="b"/></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/><w:rPr><w:vanish/></w:rPr></w:style>'
    )
    hidden = run("Not this ", "<w:vanish/>") + run("nor that ", '<w:rStyle w:val="a"/>')
    with pytest.warns(LeftOutWarning, match=r"a.docx: left out hidden text \(4 words\)"):
        assert prose("a.docx", docx(f"<w:p>{hidden}{run('It.')}</w:p>", styles=styles)) == "It.\n\n"


def test_an_open_document_text():
    styles = (
        '<style:style style:name="h"><style:text-properties text:display="none"/></style:style>'
    )
    body = (
        "<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes><text:h>Debt</text:h>"
        "<text:p>It<text:s/>sa<text:span>nk</text:span><text:note><text:note-citation>1"
        "</text:note-citation><text:note-body><text:p>A note.</text:p></text:note-body></text:note>"
        "<office:annotation><text:p>A remark.</text:p></office:annotation>"
        '<text:span text:style-name="h">Secret</text:span> fast.</text:p>'
    )
    with pytest.warns(LeftOutWarning, match=r"hidden text \(1 word\)"):
        found = prose("a.odt", open_document("text", body, styles))
    assert found == "Debt\n\nIt sank[1] fast.\n\nA note.\n\n"


@pytest.mark.parametrize("name", ["a.rtf", "a.doc"])
def test_rich_text(name):
    code = (
        r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f1 Arial;}}{\header Page}\'d6\'e5\'ed\'fb sank\par "
        r'{\field{\*\fldinst{HYPERLINK "http://a.b"}}{\fldrslt{\ul fast}}} \u-10179?\u-8704? '
        r"{\deleted no}C:\\par\cell End\cell\row}"
    )
    assert prose(name, code) == "Цены sank\n\nfast 😀 C:\\par\n\nEnd\n\n"


def test_what_is_not_read_of_rich_text_is_named():
    with pytest.warns(LeftOutWarning, match="its footnotes and hidden text"):
        assert prose("a.rtf", r"{\rtf1 It \v no \v0 sank.{\footnote Ibid.}}") == "It sank.\n\n"

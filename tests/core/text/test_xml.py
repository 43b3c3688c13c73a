from pathlib import Path

import pytest
from made_files import STRICT, parts, prose, saved

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.errors import LeftOutWarning

pytestmark = STRICT


def tei(body, rest=""):
    header = "<teiHeader><title>A tale</title><p>Free to use.</p></teiHeader>"
    text = f"<text>{rest}<body>{body}</body></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{text}</TEI>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<head>One</head>\n<p><hi>It</hi> <name>sa</name>nk.</p>", "One|It sank."),
        ('<p>It<lb/>sa<pb break="no"/><fw>12</fw>nk.</p>', "It sank."),
        ("<p>It <del>rose</del><choice><sic>snak</sic><corr>sank</corr></choice>.</p>", "It sank."),
        ("<p>It<note><p>A note.</p></note> sank.</p>", "It sank.|A note."),
        ("<lg><l>The tide</l><l>ran out.</l></lg>", "The tide ran out."),
        ("<s><w>It</w><w>sank</w><pc>.</pc></s>", "It sank."),
        ("<p>He read <title>Emma</title> twice.</p>", "He read Emma twice."),
    ],
)
def test_tei_gives_the_prose_of_its_body(body, expected):
    assert prose("a.xml", tei(body)).strip().replace("\n\n", "|") == expected


def test_front_matter_is_named():
    with pytest.warns(LeftOutWarning, match=r"front and back matter \(2 words\)"):
        assert prose("a.txt", tei("<p>It.</p>", "<front><p>For Ann</p></front>")) == "It.\n\n"


def test_speech_in_tei_is_read_by_speaker():
    body = '<sp><speaker>Ann.</speaker><p>It sank.</p></sp><u who="#bo">It rose.</u>'
    assert parts("a.xml", tei(body)) == [
        ("a.xml#Ann", {"speaker": "Ann"}, "It sank."),
        ("a.xml#bo", {"speaker": "bo"}, "It rose."),
    ]


def test_other_xml_loses_the_fields_that_hold_no_sentence():
    post = "<post><id>7</id><by>Ann Lee</by><said>{}</said></post>"
    posts = post.format("It &lt;b&gt;sank&lt;/b&gt;.") + post.format("No")
    with pytest.warns(LeftOutWarning, match="hold no sentence: <id>, <by>$"):
        assert prose("a.xml", f"<posts>{posts}</posts>") == "It sank.\n\nNo\n\n"


def test_no_outside_entity_is_read():
    secret = Path(saved("secret.txt", "Secret.")).resolve().as_uri()
    outside = Path(saved("more.dtd", '<!ENTITY more "Secret.">')).resolve().as_uri()
    declared = f'<!ENTITY file SYSTEM "{secret}"><!ENTITY town "K&#246;ln">'
    text = f'<!DOCTYPE p SYSTEM "{outside}" [{declared}]><p>&town; &file;sank&more;&hellip;</p>'
    with pytest.warns(LeftOutWarning, match="&file;, &more;$"):
        assert prose("a.xml", text) == "Köln sank …\n\n"


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<p>It\n<b>sank.</p>", "line 2: is not well-formed XML"),
        ("<p>" * 300 + "</p>" * 300, "line 1: .*depth"),
        (f'<!DOCTYPE p [<!ENTITY e0 "ha">{BOMB}]><p>&e10;</p>', "amplification"),
        ('<svg xmlns="http://www.w3.org/2000/svg"/>', "has no reader"),
    ],
    ids=["unclosed", "deep", "entities", "picture"],
)
def test_bad_xml_is_refused(content, cause):
    with pytest.raises(MetaphorError, match=cause):
        prose("a.xml", content)

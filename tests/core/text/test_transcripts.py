import pytest
from made_files import STRICT, docx, parts, prose, run

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.text.languages import language_named
from metaphor_allennlp.core.text.segmenting import split_text

pytestmark = STRICT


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
        ("a.sbv", "0:00:01.000,0:00:02.000\nOur hopes sank in\n1984 & rose.\n"),
        ("a.vtt", "WEBVTT\n\n0:0:0.0 --> 0:0:3.54\n\nOur hopes sank in 1984 & rose.\n"),
    ],
)
def test_subtitles_give_what_is_said_once(name, content):
    assert prose(name, content) == "Our hopes sank in 1984 & rose.\n"


def cues(*texts):
    return "".join(
        f"{n}\n0:00:0{n},000 --> 0:00:09,000\n{text}\n\n" for n, text in enumerate(texts)
    )


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["a b", "a b", "a b\nc d", "c d", "c d\ne"], "a b c d e"),
        (["a", "a b", "a b c", "d"], "a b c d"),
        (["No.", "No.", "No. Never."], "No. No. No. Never."),
        (["[door slams]", "(soft music)", "♪ It (LAUGHTER) sank. ♪"], "It sank."),
        (["(whispers) The plan (ours) sank."], "The plan (ours) sank."),
        (["Remember: it sank.", "It did.", ">> Yes."], "Remember: it sank. It did. Yes."),
    ],
)
def test_only_what_is_said_is_read(texts, expected):
    assert parts("a.srt", cues(*texts)) == [("a.srt", {}, expected)]


def test_bad_times_are_named_with_their_line():
    with pytest.raises(MetaphorError, match="a.srt, line 5: expected times"):
        prose("a.srt", cues("It") + "0:00:01,000 --> soon\nsank.")


TURNS = [("Ann Lee", "Why?"), ("BO/2", "It sank.")] * 3
TRANSCRIPTS = {
    "zoom.vtt": "WEBVTT\n\n" + cues(*(f"{name}: {text}" for name, text in TURNS)),
    "teams.vtt": "WEBVTT\n\n" + cues(*(f"<v {name}>{text}</v>" for name, text in TURNS)),
    "typed.txt": "".join(f"[00:01] {name}: {text} (laughs)\r\n" for name, text in TURNS),
    "timed.txt": "".join(f"{name}  0:03\n{text}\n\n" for name, text in TURNS),
    "typed.docx": docx("".join(f"<w:p>{run(f'{name}: {text}')}</w:p>" for name, text in TURNS)),
    "spaced.srt": cues(*(f"{name} : {text}".replace(" ", "\xa0") for name, text in TURNS)),
    "teams.rtf": "{\\rtf1 "
    + "".join(rf"0:0:1.0 --> 0:0:2.5\line {name}\line {text}\par " for name, text in TURNS)
    + "}",
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_a_transcript_gives_a_document_for_each_speaker_or_turn(name):
    assert parts(name, TRANSCRIPTS[name]) == [
        (f"{name}#Ann Lee", {"speaker": "Ann Lee"}, "Why? Why? Why?"),
        (f"{name}#BO 2", {"speaker": "BO/2"}, "It sank. It sank. It sank."),
    ]
    turns = parts(name, TRANSCRIPTS[name], by_turn=True)
    assert [(about["speaker"], text) for _, about, text in turns] == TURNS
    assert turns[2][0] == f"{name}#3 Ann Lee"


@pytest.mark.parametrize(
    "text",
    [
        "Title: It sank.\nText: It rose.\n\n" * 5,
        "Colour: red\nSize: large\n" * 5,
        "Ann: Why?\n\nBo: It sank.\n\n" * 3 + "The town slept.\n\n" * 10,
    ],
)
def test_other_text_with_colons_stays_as_it_is(text):
    assert prose("a.txt", text) == text


def test_in_any_text_sound_cues_links_and_note_signs_are_no_words():
    text = "It sank.† We left.* [Applause] See https://a.b/c (loud cheers) and art (music)."
    segments = list(split_text([text], language_named()))
    judged = [[w for w, kept in zip(s.words, s.judged, strict=True) if kept] for s in segments]
    assert judged == [["It", "sank"], ["We", "left"], ["See", "and", "art", "music"]]

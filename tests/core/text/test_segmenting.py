import random
import runpy
from functools import partial

import pytest
from tiny import FIXTURES

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.text import segmenting
from metaphor_allennlp.core.text.languages import language_named

split_text = partial(segmenting.split_text, language=language_named("en"))
split_lines = partial(segmenting.split_lines, language=language_named("en"))

CLEAN = "She said, \"It's a well-worn path — isn't it?\" Prices fell... The office shut.\n\nThe end"


def forms(text):
    return [segment.forms for segment in split_text([text])]


def test_words_are_split_as_in_the_training_text():
    assert forms("He didn't grasp Ann's laid-back idea. It cost $3.50, i.e. too much!") == [
        ["He", "did", "n't", "grasp", "Ann", "'s", "laid-back", "idea", "."],
        ["It", "cost", "$", "3.50", ",", "i.e.", "too", "much", "!"],
    ]


def test_a_heading_ends_at_its_blank_line_and_a_quotation_mark_opens_its_sentence():
    assert forms('Chapter One\n\nIt rained. "Go home," I said.') == [
        ["Chapter", "one"],
        ["It", "rained", "."],
        ['"', "Go", "home", ",", '"', "I", "said", "."],
    ]


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace('"I', "“I").replace('?"', "?”").replace("'", "’"),
        CLEAN.replace("'", "´"),
        *(CLEAN.replace(" — ", dash) for dash in ("—", "--", " -- ", " – ", " - ")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n\n", " \n \t\n\n"),
        *(CLEAN.replace(" ", space) for space in ("\u00a0", "\u202f", "  ", "\t", "\n", " \r\n")),
        CLEAN.replace("well-", "well-\n"),
        CLEAN.replace("well-", "well\u2011"),
        CLEAN.replace("...", "…").replace("ffi", "\ufb03"),
        CLEAN.replace("Prices", "Pri\u2010\nces").replace("office", "of\u00ad\n    fice"),
        CLEAN.replace("Prices", "Pri-\r\nces").replace("well-", "well\u2010\n"),
        CLEAN.replace("fell", "\u202afell\u202c\u200e").replace("path", "path\u200c\ufe0f"),
        CLEAN.replace("The office shut", "The\u200boffice\u200bshut"),
        "\ufeff" + CLEAN.replace("Prices", "Pri\u00adces"),
    ],
)
def test_text_as_people_type_it_reads_as_clean_text(typed):
    assert typed != CLEAN
    assert forms(typed) == forms(CLEAN)


def judged(text):
    """Each sentence's judged words, as the model reads them."""
    pairs = (zip(each.forms, each.judged, strict=True) for each in split_text([text]))
    return " / ".join(" ".join(form for form, kept in words if kept) for words in pairs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It sank.[2][3] It rose.²³ It fell.41 So?7 No", "It sank / It rose / It fell / So / No"),
        (
            'It "sank."4 It rose[12], then¹ fell.[citation needed]',
            "It sank / It rose then fell / citation needed",
        ),
        ("It is 3.14 m² in v1.2 or Fig.3 here.", "It is 3.14 m2 in v1.2 or Fig 3 here"),
        (
            "Lee et al. (1999) agree, pp. 3 ff. and Fig. S2 too.",
            "Lee et al 1999 agree pp 3 ff and Fig S2 too",
        ),
        (
            "So say Lee et al. We said no. It is art. 5 came.",
            "So say Lee et al / We said no / It is art 5 came",
        ),
        ("He said, \"Go.\"\n\n(We went.) 'Why?'", "He said Go / We went / Why"),
        ("Results\nPrices fell.", "Results / Prices fell"),
        ("# Results\nprices fell.", "Results / prices fell"),
        (
            "We saw:\n* costs climb\n* sales fall\n  and fall\n2. It ends",
            "We saw / costs climb / sales fall and fall / 2 It ends",
        ),
        (
            "On Monday the police arrested\nJohn Smith, who had been\nseen there.",
            "On Monday the police arrested John Smith who had been seen there",
        ),
        ("We wrote to\nMary.", "We wrote to Mary"),
        ("Hopes \u2764\ufe0fsoared\U0001fae0\u200d\U0001f525again", "Hopes soared again"),
        ("I DIDN'T SINK A SHIP.", "I did n't sink a ship"),
        ("NATO Drowns in a Sea of Debt", "NATO drowns in a sea of debt"),
        (
            "Ann said that NATO was DEAD AND GONE in May.",
            "Ann said that NATO was dead and gone in May",
        ),
    ],
)
def test_where_sentences_and_words_end(text, expected):
    assert judged(text) == expected


def test_speech_is_cut_short_and_read_with_its_neighbours():
    words = [f"w{number}" for number in range(100)]
    found = list(segmenting.in_context(split_text([" ".join(words) + ". Next."])))
    assert [len(segment.forms) for segment, *_ in found] == [20, 20, 20, 41, 2]
    assert found[1][1:] == (words[14:46], 6) and found[-1][1:] == (["Next", "."], 0)


def test_a_closing_quote_stays_with_its_sentence():
    assert [each.text for each in split_text(['"Go."\n\nNo. "Why?"'])] == [
        '"Go."\n\n',
        "No. ",
        '"Why?"',
    ]


def test_the_saved_rules_cut_words_as_spacy_does():
    script = runpy.run_path(FIXTURES.parent / "scripts" / "export_word_rules.py")
    tokenizer, rules = script["spacy_tokenizer"]("en"), language_named("en").words
    words = {word for row in read_sentences("sample") for word in row.words if word[0].isalpha()}
    words |= {"can't", "gonna", "U.S.", "e.g.", "$3.50", "10km", "a/b", "http://a.org/b-c", "x,y"}
    for run in (
        form.format(word) for word in words for form in ("{}", "({}),", '"{}..."', "{}'s?")
    ):
        assert list(rules.split(run)) == [token.text for token in tokenizer(run)]


def test_a_language_with_no_rules():
    with pytest.raises(MetaphorError, match="no rules for the language 'xx'"):
        language_named("xx")


@pytest.mark.parametrize("split", [split_text, split_lines])
@pytest.mark.parametrize("seed", range(20))
def test_segments_give_the_text_back_and_offsets_slice_it(split, seed, monkeypatch):
    monkeypatch.setattr(segmenting, "_CHUNK", 50)
    monkeypatch.setattr(segmenting, "_MOST_HELD", 120)
    parts = [
        *"ab.?\"'-—…’(\r\n\t\f\u00ad\u200b\u00a0\u0301\ud800😀中[1]¹\u2010\u200e\ufe0fA",
        "  ",
        " ",
        "Word ",
        "x" * 230,
    ]
    text = "".join(random.Random(seed).choices(parts, k=300))
    segments = list(split([text[:77], text[77:]]))
    assert "".join(segment.text for segment in segments) == text
    size = 1 + seed % 7
    assert list(split(text[at : at + size] for at in range(0, len(text), size))) == segments
    covered = []
    for segment in segments:
        assert text.startswith(segment.text, segment.start)
        assert len(segment.forms) == len(segment.offsets)
        for start, end in segment.offsets:
            assert segment.start <= start < end <= segment.start + len(segment.text)
            covered += range(start, end)
    assert covered == sorted(set(covered))
    assert {place for place, character in enumerate(text) if character.isalnum()} <= set(covered)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_where_chunks_end_does_not_matter(size, monkeypatch):
    text = (CLEAN.replace("\n", "\r\n") + ". ") * 12 + "It sank. " * 40 + "and on " * 200
    whole = list(split_text([text]))
    monkeypatch.setattr(segmenting, "_CHUNK", 100)
    assert list(split_text(text[at : at + size] for at in range(0, len(text), size))) == whole


@pytest.mark.parametrize("unit", ["and on ", "x", " ", "(", "\n"])
def test_text_with_no_full_stop_is_not_held_whole(unit):
    taken = []

    def endless():
        while len(taken) < 100:
            taken.append(unit * 1000)
            yield taken[-1]

    assert next(split_text(endless())).start == 0
    assert sum(map(len, taken)) < 40_000

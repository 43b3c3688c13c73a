import random

import pytest

from metaphor_allennlp.detection import segmenting
from metaphor_allennlp.detection.segmenting import split_lines, split_text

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
        ["Chapter", "One"],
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
        "\ufeff" + CLEAN.replace("Prices", "Pri\u00adces"),
    ],
)
def test_text_as_people_type_it_reads_as_clean_text(typed):
    assert typed != CLEAN
    assert forms(typed) == forms(CLEAN)


@pytest.mark.parametrize("split", [split_text, split_lines])
@pytest.mark.parametrize("seed", range(20))
def test_segments_give_the_text_back_and_offsets_slice_it(split, seed, monkeypatch):
    monkeypatch.setattr(segmenting, "_CHUNK", 50)
    monkeypatch.setattr(segmenting, "_LONGEST_SENTENCE", 120)
    parts = [
        *"ab.?\"'-—…’(\r\n\t\f\u00ad\u200b\u00a0\u0301\ud800😀中",
        "  ",
        " ",
        "Word ",
        "x" * 230,
    ]
    text = "".join(random.Random(seed).choices(parts, k=300))
    segments = list(split([text[:77], text[77:]]))
    assert "".join(segment.text for segment in segments) == text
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
    text = (CLEAN.replace("\n", "\r\n") + ". ") * 12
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

"""The readers of LCC, KOMET and the novelty ratings."""

import json

import pytest

from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.errors import MetaphorError, MetaphorWarning
from metaphor_allennlp.core.labels.sentence import Target

KOMET = {"sentences": {"7": ["Cene", "letijo"]}, "labels": {"7": [0, 1]}}


@pytest.fixture
def read(tmp_path):
    def of(text):
        (tmp_path / "data.csv").write_text(text)
        return read_file(tmp_path / "data.csv")

    return of


@pytest.mark.parametrize(
    "text",
    [
        'text,span1,label\n"Yes, taxes (eat away) pay.","[2, 4]",Metaphor\n',
        "My rows\n\nLabel;Text;SPAN1\n;;\nmetaphor;Yes, taxes (eat away) pay.;[2, 4]\n",
    ],
)
def test_lcc_judges_the_words_of_its_span(read, text):
    (row,) = read(text)
    assert row.words == ("Yes", ",", "taxes", "(", "eat", "away", ")", "pay", ".")
    assert row.targets == (Target(4, 1), Target(5, 1))


def test_komet(read):
    (row,) = read(json.dumps(KOMET | {"poss": {"7": ["NOUN", "VERB"]}}, indent=1))
    assert (row.id, row.targets) == ("7", (Target(0, 0, "NOUN"), Target(1, 1, "VERB")))


def test_novelty_ratings_are_taken_off_their_words(read):
    (row,) = read("txt_id,sentence_id,sentence_txt\na,1,A grave_-0.25 snake_case slip_0 .\n")
    assert row.words == ("A", "grave", "snake_case", "slip", ".")
    assert [(t.index, t.label, t.value("novelty")) for t in row.targets] == [
        (1, 1, -0.25),
        (3, 1, 0),
    ]


@pytest.mark.parametrize(
    "text, cause",
    [
        ('text,span1,label\nIt flew,"[1, 3]",Metaphor\n', "line 2: span1 must be .* the 2 words"),
        ('text,span1,label\nIt flew,"[1, 2]",40\n', "line 2: '40' is not a label"),
        (json.dumps(KOMET | {"labels": {"7": [1]}}), "sentence 7: 1 labels for 2 words"),
        (json.dumps(KOMET)[:-3], "line 1: not valid JSON"),
    ],
)
def test_a_fault_is_placed(read, text, cause):
    with pytest.raises(MetaphorError, match=cause):
        read(text)


def test_a_rare_line_with_no_word_is_passed_over_with_a_warning(read):
    with pytest.warns(MetaphorWarning, match="line 1203: has no word"):
        rows = read("a\tO\nb\tO\n\n" * 400 + "c\tO\nd\tB-METAPHOR\n\tO\ne\tO\n")
    assert rows[-1].words == ("c", "d", "e")


def test_the_real_splits(real):
    real("lcc/source/dev.csv")
    ratings = [
        t.value("novelty") for row in read_sentences("vua-novelty/test") for t in row.targets
    ]
    assert (len(ratings), sum(each >= 0.5 for each in ratings)) == (4027, 88)
    train, dev = (read_sentences(f"cometa/{part}") for part in ("train", "dev"))
    assert (len(train) + len(dev), len(dev)) == (2906, 291)
    train, dev = (read_sentences(f"lcc-source/{part}") for part in ("train", "dev"))
    assert len(dev) == 1577 and not {row.words for row in dev} & {row.words for row in train}
    built = {
        row.words[t.index] for row in dev for t in row.targets if t.value("domain") == "BUILDING"
    }
    assert {"built", "foundation"} <= built


def test_a_word_that_a_spreadsheet_rewrote_is_read_from_its_sentence(read):
    header, sentence = "start,end,word,sentence,word_start,label\n", '"A false 195,000 rose"'
    rows = read(f"{header}12,17,FALSE,{sentence},2,1\n18,25,195000,{sentence},8,0\n")
    assert [row.words[row.targets[0].index] for row in rows] == ["false", "195,000"]
    with pytest.raises(MetaphorError, match="line 2"):
        read(f"{header}26,30,fell,{sentence},16,1\n")

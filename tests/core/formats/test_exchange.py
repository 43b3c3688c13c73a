import json
from pathlib import Path

import conllu
import pytest

from metaphor_allennlp.core.corpora.formats import read_file

TEXT = "Hopes 😊 sank;  a_b\\c\n didn’t.\n\n#1 rose."
LINES = ["Hopes 😊 sank; a_b\\c didn’t.", "#1 rose."]


@pytest.fixture
def detect(allennlp, tagger):
    """Its threshold marks about half of the words."""
    Path("a.txt").write_text(TEXT, encoding="utf-8")
    options = ("detect", "a.txt", "--model", tagger, "--format")
    lines = map(json.loads, allennlp(*options, "jsonl")[1].splitlines())
    threshold = sorted(score for line in lines for score in line["scores"] if score)[3]

    def saved(kind):
        assert allennlp(*options, kind, "--threshold", threshold, "--output-file", kind)[0] == 0
        return Path(kind).read_text(encoding="utf-8")

    return saved


def labelled(name):
    return [(row.words[t.index], t.label) for row in read_file(Path(name)) for t in row.targets]


@pytest.mark.parametrize("kind", ["conllu", "webanno", "label-studio"])
def test_what_is_written_reads_back_and_can_be_scored(detect, allennlp, kind):
    lines = map(json.loads, detect("jsonl").splitlines())
    words = (each for r in lines for each in zip(r["words"], r["tags"], r["scores"], strict=True))
    detect(kind)
    assert labelled(kind) == [(word, tag) for word, tag, score in words if score]
    for pair in ((kind, "jsonl"), (kind, kind)):
        assert "kappa: 1.000" in allennlp("score", *pair)[1]


@pytest.mark.parametrize("kind", ["label-studio", "csv"])
def test_another_language_is_read_back_by_its_own_rules(allennlp, tagger, kind):
    Path("a.txt").write_text("L'orage gronde.", encoding="utf-8")
    options = ("--model", tagger, "--language", "fr", "--threshold", 1e-6, "--format", kind)
    assert allennlp("detect", "a.txt", *options, "--output-file", kind)[0] == 0
    assert {row.words for row in read_file(Path(kind))} == {("L'", "orage", "gronde", ".")}


def test_conllu_is_what_its_library_expects(detect):
    sentences = conllu.parse(detect("conllu"))
    assert [each.metadata["text"] for each in sentences] == LINES
    for sentence, line in zip(sentences, LINES, strict=True):
        spaced = (t["form"] + " " * ("SpaceAfter" not in t["misc"]) for t in sentence)
        assert "".join(spaced).strip() == line
        for token in sentence:
            assert TEXT[slice(*map(int, token["misc"]["TokenRange"].split(":")))] == token["form"]


def test_webanno_counts_utf_16_and_escapes_its_reserved_characters(detect):
    text = detect("webanno")
    assert "|label\n\n\n#Sentence" in text and not text.endswith("\n\n")
    assert "#Text=Hopes 😊 sank; a_b\\\\c didn’t.\n" in text
    rows = [line.split("\t")[:3] for line in text.split("\n") if "\t" in line]
    assert rows[2:5] == [
        ["1-3", "9-13", "sank"],
        ["1-4", "13-14", r"\;"],
        ["1-5", "15-20", r"a\_b\\c"],
    ]
    assert rows[-2] == ["2-3", "32-36", "rose"]


@pytest.mark.parametrize(
    ("label", "marked"), [("indirect", 1), ("Direct[2]", 1), ("*", 1), ("literal", 0), ("_", 0)]
)
def test_a_webanno_span_is_a_metaphor_unless_it_says_literal(tmp_path, label, marked):
    header = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Metaphor|label\n\n\n#Text=It sank\n"
    (tmp_path / "a.tsv").write_text(f"{header}1-1\t0-2\tIt\t_\n1-2\t3-7\tsank\t{label}\n")
    (sentence,) = read_file(tmp_path / "a.tsv")
    assert [target.label for target in sentence.targets] == [0, marked]

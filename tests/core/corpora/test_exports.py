import json

import pytest

from metaphor_allennlp import MetaphorError, MetaphorWarning
from metaphor_allennlp.core.corpora.formats import read_file

EXPECTED = [("Hopes", 0), ("sank", 1), ("down", 1), ("fast", 0)]
CONLLU = """# text = Hopes sank down fast.
1\tHopes\thope\tNOUN\t_\t_\t2\tnsubj\t_\t_
2-3\tsankdown\t_\t_\t_\t_\t_\t_\t_\t_
2\tsank\tsink\tVERB\t_\t_\t0\troot\t_\tMetaphor=Yes
3\tdown\tdown\tADV\t_\t_\t2\tadvmod\t_\tGloss=x|metaphor=yes
4\tfast\tfast\tADV\t_\t_\t2\tadvmod\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_
"""
WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.MetaphorFlag|
#T_SP=webanno.custom.Metaphor|note|label


#Text=Hopes sank down fast.
1-1\t0-5\tHopes\t*\t_\t_\t
1-2\t6-10\tsank\t_\t*\tliteral[1]|metaphor[2]\t
1-3\t11-15\tdown\t_\t_\t_\t
1-3.1\t11-13\tdo\t_\t*\t*\t
1-4\t16-20\tfast\t_\todd\tliteral\t
1-5\t20-21\t.\t_\t_\t_\t
"""


def span(start, end, text, label="Metaphor"):
    value = {"start": start, "end": end, "text": text, "labels": [label]}
    return {"result": [{"type": "labels", "value": value}, {"type": "choices", "value": {}}]}


def tasks(*annotations):
    task = {"data": {"text": "Hopes sank down fast."}, "predictions": [7]}
    return json.dumps([task | {"annotations": each} for each in annotations], indent=2)


@pytest.fixture
def read(tmp_path):
    def labelled(text):
        (tmp_path / "file").write_text(text, newline="\r\n")
        rows = read_file(tmp_path / "file")
        return [(row.words[target.index], target.label) for row in rows for target in row.targets]

    return labelled


@pytest.mark.parametrize("text", [CONLLU, WEBANNO, tasks([span(6, 15, "sank down")])])
def test_an_export_gives_every_word_a_label(read, text):
    assert read(text) == EXPECTED


def test_conllu_that_names_its_literal_words_leaves_the_rest_unlabelled(read):
    assert read(CONLLU.replace("SpaceAfter=No", "Metaphor=No")) == EXPECTED[1:]


def test_tasks_that_nobody_did_are_left_out_and_counted(read):
    skipped = {"result": [], "was_cancelled": True}
    with pytest.warns(MetaphorWarning, match="2 of 3 tasks"):
        assert read(tasks([], [skipped], [span(6, 15, "sank down")])) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CONLLU.replace("=Yes", "=Perhaps"), "line 4: 'Perhaps' is not a label"),
        (CONLLU.replace("\troot", ""), "line 4: CoNLL-U has 10 columns"),
        (CONLLU.replace("_\n2\t", "Metaphor=Yes\n2\t"), "line 3: 2-3 is not one word"),
        (WEBANNO.replace("|label", "|kind"), "line 3: any of note, kind could be the label"),
        (WEBANNO.replace("Metaphor|", "Trope|"), "no span layer named Metaphor"),
        (tasks([span(7, 11, "sank")]), "task 1: its span of 'sank' points at 'ank '"),
        (tasks([span(6, 10, "sank", "Irony")]), "task 1: 'Irony' is not a label"),
        (tasks([], [span(6, 10, "sank")] * 2), "task 2: it has 2 annotations"),
        (tasks([{}]), "task 1: expected Label Studio's JSON export"),
        (tasks([])[:-1], r"line \d+: is not valid JSON"),
    ],
)
def test_a_bad_export_is_named_with_its_place(read, text, cause):
    with pytest.raises(MetaphorError, match=cause):
        read(text)

import json
from pathlib import Path

import pytest

from metaphor_allennlp.core.evaluation.export import read_data
from metaphor_allennlp.core.evaluation.gold import read_words

ROWS = """sentence,target_index,label,lemma
Hopes rose and fell,1,1,rise
Hopes rose and fell,3,1,fall
"- said , ""José"" =1",1,0,say
"""


def test_the_rows_of_a_sentence_become_one_line(allennlp):
    Path("mine.csv").write_text(ROWS, encoding="utf-8")
    assert "2 sentences" in allennlp("data", "export", "mine.csv", "--output-file", "a.jsonl")[1]
    records = list(map(json.loads, Path("a.jsonl").read_text().splitlines()))
    assert records == read_data("mine.csv")
    assert records[0] == {
        "id": "1",
        "sentence": "Hopes rose and fell",
        "words": ["Hopes", "rose", "and", "fell"],
        "labels": [None, 1, None, 1],
        "lemmas": [None, "rise", None, "fall"],
    }
    for name, cause in (("mine.csv", "among the inputs"), ("a.pdf", "must end in")):
        assert cause in allennlp("data", "export", "mine.csv", "--output-file", name)[2]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.tsv"])
@pytest.mark.parametrize("data", ["mine.csv", "sample/test"])
def test_what_is_exported_reads_back(allennlp, data, name):
    Path("mine.csv").write_text(ROWS, encoding="utf-8")
    assert allennlp("data", "export", data, "--output-file", name)[0] == 0
    before, after = ([(w.row.words, w.target) for w in read_words(each)] for each in (data, name))
    assert before == after

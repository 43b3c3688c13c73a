import json

import openpyxl
import pytest

from metaphor_allennlp.common.errors import MetaphorError, MetaphorWarning
from metaphor_allennlp.study.grouping import groups_of
from metaphor_allennlp.study.metadata import join

FILES = ["talks/old/a.txt", "talks/new/Café.pdf"]
CELLS = [{"party": "left"}, {"party": "right"}]


@pytest.mark.parametrize(
    "content",
    [
        "file,party\ntalks/old/a.txt,left\ntalks/new/Café.pdf,right\n",
        "Speeches, by party\n\n File Name ;Party;\n;;\nCAFÉ;right;\nA.TXT;left;\n",
        "party\tspeech\nleft\told\\a.txt\nright\t/home/me/talks/new/Cafe\u0301.pdf\n",
        "\n".join(json.dumps({"File": f, **row}) for f, row in zip(FILES, CELLS, strict=True)),
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    (path := tmp_path / "about.csv").write_text(content, encoding="utf-8")
    assert join(path, FILES, "Party").cells == CELLS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Years"], [], ["file", "year"], ["a", 1961], ["café", 1981]):
        book.active.append(row)
    book.save(path := tmp_path / "about.xlsx")
    assert join(path, FILES, None).cells == [{"year": "1961"}, {"year": "1981"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,party\nb,left\nb.txt,right", "line 3: y/b.txt is also on line 2"),
        ("file,party\na.txt,left", "line 2: 'a.txt' could be x/a.txt, y/a.txt"),
        ("file,party\nz/a.txt,left", "no column holds a document's name"),
        ("who,what\na.txt,left", "expected a header with a column named file"),
        ("file,party\n", "no rows"),
    ],
)
def test_a_bad_table(tmp_path, content, message):
    (path := tmp_path / "about.csv").write_text(content)
    with pytest.raises(MetaphorError, match=message):
        join(path, ["x/a.txt", "y/a.txt", "y/b.txt"], None)


def test_groups_by_folder_and_by_column():
    names = ["s/a/1.txt", "s/a/x/2.txt", "s/3.txt"]
    assert groups_of(names, [{}] * 3, "folder") == ["a", "a/x", "s"]
    assert groups_of(names[:2], [{"year": 1961.0}, {"year": " 1961"}], "Year") == ["1961"] * 2
    with pytest.warns(MetaphorWarning, match="'left' is taken for 'Left'"):
        assert groups_of(names, [{"p": p} for p in ("left", "Left", "Left")], "p") == ["Left"] * 3
    with pytest.warns(MetaphorWarning):
        assert groups_of(names[:2], [{"p": "é"}, {"p": "e\u0301"}], "p") == ["é", "é"]
    with pytest.raises(MetaphorError, match="no column 'yaer'; give folder, or one of year"):
        groups_of(names, [{"year": 1}] * 3, "yaer")

import json
from math import nan

import openpyxl
import pytest

from metaphor_allennlp.core.errors import MetaphorError, MetaphorWarning
from metaphor_allennlp.study.inputs.grouping import groups_of
from metaphor_allennlp.study.inputs.metadata import join
from metaphor_allennlp.study.inputs.times import times_of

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
@pytest.mark.filterwarnings("ignore:.*no column named file")
def test_a_table_as_people_save_it(tmp_path, content):
    (path := tmp_path / "about.csv").write_text(content, encoding="utf-8")
    assert join(path, FILES, "Party").cells == CELLS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Years"], [], ["file", "year"], ["a", 1961], ["café", 1981]):
        book.active.append(row)
    book.save(path := tmp_path / "about.xlsx")
    assert join(path, FILES).cells == [{"year": "1961"}, {"year": "1981"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,party\nb,left\nb.txt,right", "line 3: y/b.txt is also on line 2"),
        ("file,party\na.txt,left", "line 2: 'a.txt' could be x/a.txt, y/a.txt"),
        ("file,party\nz/a.txt,left", "its column file names no document"),
        ("who,what\na.txt,left", "expected a header with a column named file"),
        ("file,party\n", "no rows"),
    ],
)
def test_a_bad_table(tmp_path, content, message):
    (path := tmp_path / "about.csv").write_text(content)
    with pytest.raises(MetaphorError, match=message):
        join(path, ["x/a.txt", "y/a.txt", "y/b.txt"])


def test_groups_by_folder_and_by_column():
    names = ["s/a/1.txt", "s/a/x/2.txt", "s/3.txt"]
    assert groups_of(names, [{}] * 3, "folder") == ["a", "a/x", "s"]
    assert groups_of(names[:2], [{"year": 1961.0}, {"year": " 1961"}], "Year") == ["1961"] * 2
    assert groups_of(names, [{"y": y} for y in ("2019", "2019.0", "2019,00")], "y") == ["2019"] * 3
    with pytest.warns(MetaphorWarning, match="'left' is taken for 'Left'"):
        assert groups_of(names, [{"p": p} for p in ("left", "Left", "Left")], "p") == ["Left"] * 3
    with pytest.warns(MetaphorWarning):
        assert groups_of(names[:2], [{"p": "é"}, {"p": "e\u0301"}], "p") == ["é", "é"]
    with pytest.raises(MetaphorError, match="no column 'yaer'; give folder, or one of year"):
        groups_of(names, [{"year": 1}] * 3, "yaer")


def test_the_column_file_decides_and_no_row_number(tmp_path):
    numbered, path = ["t/1.txt", "t/2.txt", "t/3.txt"], tmp_path / "about.csv"
    path.write_text("id,file,party\n1,3.txt,fig\n2,2.txt,oak\n3,lost.txt,oak\n")
    with pytest.warns(MetaphorWarning):
        assert [row.get("party") for row in join(path, numbered).cells] == [None, "oak", "fig"]
    path.write_text("id,speech,party\n1,3.txt,fig\n2,2.txt,oak\n3,1.txt,oak\n")
    with pytest.raises(MetaphorError, match="both id and speech could name the files"):
        join(path, numbered)
    path.write_text("id,speech,party\n7,3.txt,fig\n8,2.txt,oak\n9,1.txt,oak\n")
    with pytest.warns(MetaphorWarning, match="its column speech is taken"):
        assert join(path, numbered).cells[2] == {"id": "7", "party": "fig"}


def test_a_row_for_a_file_is_for_all_its_parts(tmp_path):
    (path := tmp_path / "about.csv").write_text("file,year\ntalk,1961\nb.txt,1975\n")
    cells = join(path, ["talk.vtt#Ann", "talk.vtt#Bo", "b.txt"]).cells
    assert [row["year"] for row in cells] == ["1961", "1961", "1975"]


def years(*values):
    return times_of(["a.txt"] * len(values), [{"when": value} for value in values], "When").tolist()


@pytest.mark.parametrize(
    "typed",
    [
        ("1961-07-02", "1975-01-20"),
        ("02/07/1961", "20/01/1975"),
        ("7/2/1961", "1/20/1975"),
        ("2.7.1961", "20.1.1975"),
        ("July 2, 1961", "20 Jan 1975"),
        ("1961-07-02T09:30:00Z", "1975-01-20 00:00:00"),
    ],
)
def test_dates_as_people_type_them(typed):
    assert years(*typed) == pytest.approx([1961.5, 1975.052], abs=0.002)


def test_years_and_what_is_no_time():
    assert years(1961, "1975.0", "1980s", "") == pytest.approx([1961, 1975, 1980, nan], nan_ok=True)
    for values, cause in {
        ("02/07/1961", "03/01/1975"): "could begin with the day or with the month",
        ("13/01/1961", "01/13/1975"): "13/01/1961 begins with the day",
        ("1961", "spring"): "a.txt: its When, 'spring', is not a year",
        ("1961", "1961"): "the same When",
    }.items():
        with pytest.raises(MetaphorError, match=cause):
            years(*values)

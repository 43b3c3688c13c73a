import datetime
import json
from pathlib import Path

import pytest
from made_files import STRICT, open_document, parts, prose, saved, xlsx

from metaphor_allennlp import MetaphorError, MetaphorWarning, read_documents
from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.errors import LeftOutWarning
from metaphor_allennlp.study.user_tables import read_sheets

pytestmark = STRICT


RECORDS = [{"Full Text": "Hopes, sank.\nThey rose.", "Day": "1961-01-20"}, {"Full Text": None}]
TABLES = {
    "a.csv": 'Full Text,Day\n"Hopes, sank.\nThey rose.",1961-01-20\n,\n,1962\n',
    "b.CSV": 'Speeches;\n\nday;FULL TEXT\r\n1961-01-20;"Hopes, sank.\nThey rose."\r\n1962;\r\n',
    "a.tsv": 'Full Text\tDay\n"Hopes, sank.\nThey rose."\t1961-01-20\n\t1962\n',
    "a.jsonl": "\n".join(json.dumps({"Day": "1962"} | record) for record in RECORDS),
    "a.json": json.dumps([{"Day": "1962"} | record for record in RECORDS]),
    "b.json": json.dumps({"n": 2, "data": [{"Day": "1962"} | each for each in RECORDS]}, indent=1),
    "by column.json": json.dumps(
        {"Full Text": {"0": RECORDS[0]["Full Text"]}, "Day": {"0": "1961-01-20", "1": "1962"}}
    ).replace('."}', '.", "1": null}'),
    "a.xlsx": xlsx(
        [],
        [
            ["Speeches"],
            ["Day", "Full Text"],
            [datetime.date(1961, 1, 20), "Hopes, sank.\nThey rose."],
            [],
            [1962],
        ],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_a_document_a_row(name):
    documents = read_documents(saved(name, TABLES[name]), text_column="Full text")
    assert [(each.text, each.metadata) for each in documents] == [
        ("Hopes, sank.\nThey rose.", {"day": "1961-01-20"}),
        ("", {"day": "1962"}),
    ]
    for column in (None, "body"):
        with pytest.raises(MetaphorError, match="columns: (full_text, day|day, full_text)$"):
            prose(name, TABLES[name], text_column=column)


def test_a_row_is_named_by_its_line_and_may_be_long():
    speech = "It sank. " * 20_000 + "End."
    (document,) = read_documents(saved("a.csv", f"text\n\n{speech}\n"), text_column="text")
    assert (document.name, document.text) == ("a.csv#3", speech)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"text": "It sank."}\n{"body": "No."}', "line 2: the key 'text' is missing"),
        ("a.json", '[{"text": ""}, {"text": ["It"]}]', "record 2: 'text' is not a text"),
        ("a.json", "// Exported\n[]", "line 1: expected valid JSON"),
        ("a.csv", "\n", "the file is empty"),
        ("a.csv", "text,year\nHopes, sank,1961", "line 2: 3 cells under 2"),
        ("a.xlsx", xlsx([["text", "Text"]]), "line 1: two columns are named"),
        ("a.txt", "It sank.", "needs a file that ends in .csv"),
    ],
)
def test_a_bad_table_is_named_with_its_line(name, content, cause):
    with pytest.raises(MetaphorError, match=cause):
        prose(name, content, text_column="text")


def test_a_sheet_that_is_not_read_is_named():
    with pytest.warns(MetaphorWarning, match="and not 'Sheet', 'Sheet2'"):
        assert (
            prose(
                "a.xlsx", xlsx([["Read me"]], [["text"], ["One"]], [["text"]]), text_column="text"
            )
            == "One"
        )


def texts(name, content, column="text"):
    return [(text, *about.values()) for _, about, text in parts(name, content, text_column=column)]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Q&amp;A &amp;amp; we&#39;re &lt;3", "Q&A & we're <3"),
        ("<p class=a>It<br />sank.</p><p>x<y &amp; <b>z</b></p>", "It sank. x<y & z"),
        ("R&D&copy=1 &notes; a<b and c>d <name>", "R&D&copy=1 &notes; a<b and c>d <name>"),
        ("It_x000D_ sank", "It sank"),
    ],
)
def test_a_cell_loses_its_markup_and_nothing_else(cell, expected):
    assert texts("a.csv", f'text\n"{cell}"') == [(expected,)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('"It\nsank."\ta\n" Up. "\tb', [("It sank.", "a"), ("Up.", "b")]),
        ('"""It"" sank."\ta\n" Up. "\tb', [('"It" sank.', "a"), ("Up.", "b")]),
        ('"It\tsank."\ta', [("It sank.", "a")]),
        ('"It\ta\nsank"\tb', [('"It', "a"), ('sank"', "b")]),
        ('"Up," he said.\ta', [('"Up," he said.', "a")]),
    ],
)
def test_tab_separated_cells_may_be_quoted_or_not(rows, expected):
    assert texts("a.tsv", f"text\tby\n{rows}\n") == expected


def test_an_inner_key_of_json_is_a_column():
    content = json.dumps([{"post": {"text": "It sank.", "by": "Ann"}}])
    assert texts("a.json", content, "post.text") == [("It sank.", "Ann")]


def test_a_merged_cell_counts_for_each_of_its_rows_but_a_text_only_once():
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    def cell(text, rows=1):
        about = f'office:value-type="string" table:number-rows-spanned="{rows}"'
        return f"<table:table-cell {about}><text:p>{text}</text:p></table:table-cell>"

    covered = "<table:covered-table-cell/>"
    rows = row(cell("by"), cell("text")) + row(cell("Ann", 2), cell("One"))
    rows += row(covered, cell("Two", 2)) + row(cell("Bo"), covered)
    sheet = [["by", "text"], ["Ann", "One"], [None, "Two"], ["Bo"]]
    for name, content in [
        ("a.xlsx", xlsx(sheet, merged=["A2:A3", "B3:B4"])),
        (
            "a.ods",
            open_document("spreadsheet", f'<table:table table:name="s">{rows}</table:table>'),
        ),
    ]:
        assert texts(name, content) == [("One", "Ann"), ("Two", "Ann")]


def test_two_cells_far_apart_are_refused():
    content = xlsx([{"A": "text", "XFD": 1}, *[[]] * 7000, ["It sank."]])
    with pytest.raises(MetaphorError, match="spans over 10,000,000 cells"):
        texts("a.xlsx", content)


def test_every_sheet_may_be_read():
    path = Path(saved("a.xlsx", xlsx([["name"], ["War"]], [["Notes"]], [["Name"], [2019.0]])))
    with pytest.warns(LeftOutWarning, match="'Sheet1' is not read"):
        sheets = read_sheets(path, lambda names: "name" in names, "a column called name")
    assert sheets == {"Sheet": [(2, {"name": "War"})], "Sheet2": [(2, {"name": "2019"})]}


def test_a_sheet_may_have_a_labelled_word_in_each_row():
    rows = [["word", "label"], ['"', 0], ["No,", 0], [], ["flew", True]]
    sentences = read_file(Path(saved("a.xlsx", xlsx(rows))))
    labelled = [(each.words, [target.label for target in each.targets]) for each in sentences]
    assert labelled == [(('"', "No,"), [0, 0]), (("flew",), [1])]

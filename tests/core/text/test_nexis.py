import pytest
from made_files import STRICT, docx, parts, pdf, prose, run

from metaphor_allennlp import MetaphorWarning

pytestmark = STRICT


OLDER = """Terms: (debt)

      1 of 2 DOCUMENTS

      The Port Post

      May 3, 2011 Tuesday
      Late Edition

Debt grows

BYLINE: Ann Lee
LENGTH: 4 words

DATELINE: HULL

It sank.

UPDATE: A trap.

Language: a trap.

LOAD-DATE: May 4, 2011

LANGUAGE: ENGLISH

      Copyright 2011 Port Press

      2 of 2 DOCUMENTS

      The Herald

      June 2011

LENGTH: 2 words

It rose.

      Copyright 2011 Herald Ltd
      All Rights Reserved
"""
UNI = (
    "Date and Time: 2 May 2021|Documents (2)|1. Debt grows|Debt grows|The Port Post|"
    "May 3, 2011 Tuesday|Late Edition|Copyright 2011 Port Press All Rights Reserved|"
    "Length:\xa04 words|Byline:\xa0Ann Lee|Body|It sank.|UPDATE: A trap.|"
    "Language: a trap.|Classification|"
    "Subject: DEBT (90%)|Load-Date:\xa0May 4, 2011|End of Document|It rose.|The Herald|June 2011|"
    "Copyright 2011 Herald Ltd|Length: 0 words|Body|Load-Date: July 1, 2011|End of Document"
)
EXPORTS = {
    "a.TXT": OLDER.replace("\n", "\r\n").encode("utf-8-sig"),
    "a.html": "<p>" + OLDER.replace("\n\n", "<p>").replace("\n", "<br>"),
    "a.docx": docx("".join(f"<w:p>{run(each)}</w:p>" for each in UNI.split("|"))),
    "a.rtf": "{\\rtf1 " + UNI.replace("|", "\\par ").replace("\xa0", "\\~") + "}",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_a_document_for_each_article(name):
    first = {"source": "The Port Post", "date": "2011-05-03", "byline": "Ann Lee"}
    assert parts(name, EXPORTS[name]) == [
        (f"{name}#1", first, "Debt grows It sank. UPDATE: A trap. Language: a trap."),
        (f"{name}#2", {"source": "The Herald", "date": "2011-06"}, "It rose."),
    ]


def test_an_export_that_cannot_be_split_says_so():
    with pytest.warns(MetaphorWarning, match="a.pdf: is read as one text"):
        prose("a.pdf", pdf(UNI.replace("\xa0", " ").split("|")))

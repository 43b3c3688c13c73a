"""A table of texts gives back the documents that went into it."""

from dataclasses import replace

import numpy as np
import pytest

from metaphor_allennlp.core.formats.table_bytes import from_bytes, to_bytes
from metaphor_allennlp.core.marks.assembling import SentenceMarks, document_of
from metaphor_allennlp.core.marks.columns import DIMENSIONS
from metaphor_allennlp.core.marks.table_making import gathered, parts_of, table_of, with_documents
from metaphor_allennlp.core.marks.token_table import Origin
from metaphor_allennlp.core.text.segmenting import offsets_when_joined


def document(text, language="en", spans=(), **values):
    words = text.split()
    marks = [place % 2 for place in range(len(words))]
    scores = [(0.7 if language == "es" else 0.75) if mark else None for mark in marks]
    columns = offsets_when_joined(words), scores, marks, [1] * len(words)
    sentence = SentenceMarks(0, text, *columns, values, {"expression": spans} if spans else {})
    return document_of(Origin(name="", metadata={}, language=language), [sentence])


MANY = [f"w{number}" for number in range(300)]  # More values, and a longer span, than a byte holds.
DOCUMENTS = [
    document("Prices soared up", spans=[(1, 3)], lemma=["price", "soar", None], topic=[None, 0, 0]),
    document("Hopes sank 😀", spans=[(1, 2)], lemma=["hope", "sink", None], topic=[2, 0, None]),
    document(""),
    document("a \ud800 c d", "es", own=[1, True, [1, "x"], "1"]),
    document(" ".join(MANY), spans=[(0, 300)], lemma=MANY),
    document("red sky", basic=[dict.fromkeys(DIMENSIONS, 0.5), None]),
]


def shown(documents):
    return [repr((each.origin(), each.text, list(each.rows()))) for each in documents]


def test_documents_of_unlike_kinds_come_back_from_a_table_and_its_bytes():
    table = table_of(DOCUMENTS)
    assert shown(table) == shown(from_bytes(to_bytes(table))) == shown(DOCUMENTS)
    assert table.has("lemma").tolist() == [True, True, False, False, True, False]
    assert table.has("basic").tolist() == [False] * 5 + [True] and not table.has("pos").any()


@pytest.mark.parametrize("order", [(5, 4, 3, 2, 1, 0), (0, 1, 4, 4), (3,), ()])
def test_texts_are_gathered_from_several_tables_in_any_order(order):
    tables = table_of(DOCUMENTS[:3]), table_of(DOCUMENTS[3:])
    table = gathered(parts_of((tables[number // 3], number % 3) for number in order))
    assert shown(table) == shown(DOCUMENTS[number] for number in order)


def test_the_bytes_keep_no_word_of_a_text_that_was_left_out():
    table = gathered([(table_of(DOCUMENTS), range(1, 2))])
    assert from_bytes(to_bytes(table)).coded("lemma")[0] == [None, "hope", "sink"]


def test_a_run_of_texts_reads_as_one_document():
    table = table_of(DOCUMENTS)
    assert [len(run) for run in table.runs()] == [2, 1, 1, 1, 1]
    both = table.joined(range(2))
    for name in ("topic", "expression", "lemma"):
        assert both.column(name) == DOCUMENTS[0].column(name) + DOCUMENTS[1].column(name)
    assert [each.text for each in both.sentences] == [each.text for each in DOCUMENTS[:2]]


def test_a_change_to_a_run_leaves_the_first_table_as_it_was():
    table = table_of(DOCUMENTS)
    values = {"lemma": [None] * 5 + ["smile"], "mood": ["dark"] * 6}
    edit = replace(table.joined(range(2)), is_metaphor=np.zeros(6, bool), values=values, spans={})
    changed = with_documents(table, [(range(2), edit)])
    assert shown(table) == shown(DOCUMENTS) and shown(changed)[2:] == shown(DOCUMENTS)[2:]
    assert dict(changed[1].values) == {"lemma": [None, None, "smile"], "mood": ["dark"] * 3}
    assert changed[1].words() == ["Hopes", "sank", "😀"] and not changed[1].is_metaphor.any()
    assert not changed.has("topic").any()

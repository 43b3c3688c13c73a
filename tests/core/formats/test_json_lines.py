import gzip
import json
from pathlib import Path

import fake_engine
import pytest

import metaphor_allennlp
from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.formats import json_lines

RELEASED = {
    "file": "a.txt",
    "words": ["It", "sank", "."],
    "offsets": [[2, 4], [6, 10], [10, 11]],
    "tags": [0, 1, 0],
    "scores": [0.1, 0.9, 0.0],
    "format_version": 1,
}


def test_saved_lines_give_the_documents_back(allennlp, monkeypatch):
    fake_engine.install(monkeypatch, fake_engine.MANY)
    Path("a.tsv").write_text(
        f"text\tyear\n{fake_engine.TEXT}\t1961\n{fake_engine.SPANISH}\t1975\n", "utf-8"
    )
    options = ("--text-column", "text", "--scheme", "strict", "--explain")
    assert allennlp("detect", "a.tsv", *options, "--output-file", "a.jsonl")[0] == 0
    documents = metaphor_allennlp.read_documents("a.tsv", text_column="text")
    marked = list(metaphor_allennlp.load(scheme="strict").mark(documents))
    read = list(json_lines.read_saved(Path("a.jsonl")))
    assert read == marked and len(read) == 2
    assert [list(each.rows()) for each in read] == [list(each.rows()) for each in marked]
    assert [each.threshold for each in read] == [0.3, 0.3]


def test_a_released_file_that_holds_one_text_twice(tmp_path):
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(
        gzip.compress(
            f"\ufeff{json.dumps(RELEASED)}\r\n\r\n".encode() + json.dumps(RELEASED).encode()
        )
    )
    first, second = json_lines.read_saved(path)
    assert first == second and (first.language, first.model) == ("en", None)
    assert first.sentences[0].text == "  It  sank."
    assert [word.score for word in first.sentences[0].records] == [0.1, 0.9, None]
    assert json_lines.is_saved(path) and (first.threshold, first.selection) == (0.5, {})


def test_a_table_of_texts_is_not_taken_for_marks(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"file": "a", "text": "It sank."}')
    assert not json_lines.is_saved(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"file": None}, "'file' cannot be None"),
        ({"tags": [0, 1]}, "'tags' must be a list, with one item for each word"),
        ({"scores": [0, "high", 0]}, "'scores' cannot hold 'high'"),
        ({"offsets": [[0, 2], [1, 5], [5, 6]]}, "the offsets of 'sank' do not fit"),
        ({"offsets": [[0, 2], [3, 7], [10**12, 10**12 + 1]]}, "the offsets of '.' do not fit"),
        ({"expressions": [[1, 4]]}, "'expressions' must list ranges of the words"),
        ({"novelty": [None, 3, None]}, "'novelty' cannot hold 3"),
        ({"format_version": 2}, "has version 2 of the predictions format"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, change, cause):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(RELEASED)}\n{json.dumps(RELEASED | change)}")
    with pytest.raises(MetaphorError, match=f"a.jsonl, line 2: {cause}"):
        list(json_lines.read_saved(tmp_path / "a.jsonl"))

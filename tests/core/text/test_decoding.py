import io
import warnings

import pytest

from metaphor_allennlp import MetaphorError, MetaphorWarning, read_documents
from metaphor_allennlp.core.text.decoding import stream_text, whole_lines
from metaphor_allennlp.core.text.normalising import lookup_key

TEXT = "The café’s “RÉSUMÉ” —\r\nshines.\n"


def read(content, *options, **more):
    return "".join(stream_text(io.BufferedReader(io.BytesIO(content)), "file", *options, **more))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("size", [1, 1000])
def test_unicode_is_read_without_a_warning(encoding, size):
    with warnings.catch_warnings(action="error"):
        assert read(TEXT.encode(encoding), size=size) == TEXT


def test_windows_text_is_read_whole_even_where_it_looks_like_utf_8():
    with pytest.warns(MetaphorWarning, match="file, line 1: .* Windows-1252"):
        assert read(TEXT.encode("cp1252")) == TEXT


@pytest.mark.parametrize("size", [3, 1000])
def test_one_bad_byte_harms_nothing_else(size):
    with pytest.warns(MetaphorWarning, match="line 3") as caught:
        assert read(TEXT.encode() + b"\xff" + TEXT.encode(), size=size) == f"{TEXT}ÿ{TEXT}"
    assert len(caught) == 1


def test_lines_are_whole_wherever_chunks_end():
    assert list(whole_lines(["a\r", "\nb", "c\rd"])) == ["a", "bc", "d"]


@pytest.mark.parametrize(
    ("word", "key"),
    [("“Cafe\u0301,”", "café"), ("हिंदी।", "हिंदी"), ("(Don’t)", "don't"), ("?!", "?!")],
)
def test_a_key_keeps_its_combining_marks(word, key):
    assert lookup_key(word) == key


def test_a_wrong_encoding_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("It sank.")
    (document,) = read_documents(tmp_path / "a.txt", encoding="utf-16")
    with pytest.raises(MetaphorError, match="a.txt: is damaged, or is not utf-16"):
        "".join(document.text)

import os
from pathlib import Path

import pytest
from made_files import STRICT, prose

from metaphor_allennlp import MetaphorError
from metaphor_allennlp.core.errors import LeftOutWarning
from metaphor_allennlp.core.text.folders import files_among

pytestmark = STRICT


def made(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("It sank.")


def found(*names):
    return [Path(name).as_posix() for name in files_among(names)]


def left_out(caught):
    return [Path(each.message.name).as_posix() for each in caught]


def test_what_is_no_text_is_named_or_passed_over():
    texts = ["in/Mr. Lee", "in/a.TXT", "in/b.txt.gz", "in/speech.1961", "in/sub/c.md"]
    made(*texts, "in/Desktop.ini", "in/.git/HEAD", "in/~$a.docx", "in/__MACOSX/a.txt")
    made("in/a.txt~", "in/logo.svg", "in/old.doc", "in/out/study.json", "in/out/texts.csv")
    with pytest.warns(LeftOutWarning) as caught:
        assert sorted(found("in")) == texts
    assert left_out(caught) == ["in/a.txt~", "in/logo.svg", "in/old.doc", "in/out"]


def test_a_file_that_is_named_is_plain_text_unless_it_is_known_not_to_be():
    assert prose("a.dat", "It sank.") == "It sank."
    with pytest.raises(MetaphorError, match=r"a.tex: there is no reader for \.tex"):
        prose("a.tex", "It sank.")


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_linked_folder_is_read_once():
    made("in/z/a.txt", "far/b.txt")
    links = {"in/alias": "z", "in/far": "../far", "in/far2": "../far", "far/loop": "."}
    for name, target in (links | {"in/gone": "nowhere", "in/up": ".."}).items():
        Path(name).symlink_to(target)
    with pytest.warns(LeftOutWarning) as caught:
        assert found("in") == ["in/far/b.txt", "in/z/a.txt"]
    assert left_out(caught) == ["in/alias", "in/far/loop", "in/far2", "in/gone", "in/up"]


def test_a_pattern_is_expanded_where_the_shell_has_not_done_it():
    made("[x]/b.txt", "[x]/a.txt", "[x]/~$a.txt", "[x]/a.md", "[x]/sub/c.txt")
    assert found("[x]/*.txt") == ["[x]/a.txt", "[x]/b.txt"]
    assert found("[x]/**/c.*", "*.none") == ["[x]/sub/c.txt", "*.none"]

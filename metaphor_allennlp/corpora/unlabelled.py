"""Text with no labels, for a teacher to label: a named collection, or the user's documents."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from metaphor_allennlp.common.errors import MetaphorWarning
from metaphor_allennlp.corpora import named
from metaphor_allennlp.corpora.sentence import Sentence
from metaphor_allennlp.text.decoding import decoded
from metaphor_allennlp.text.documents import read_documents
from metaphor_allennlp.text.languages import Language
from metaphor_allennlp.text.segmenting import split_sentence, split_text

_SPEECHES = ("inaugural", "state-union")


def read_unlabelled(text: str, language: Language) -> list[Sentence]:
    """`text` is `brown`, `inaugural`, `state-union`, a file or a folder."""
    name = None if Path(text).expanduser().exists() else text
    if name == "brown":
        segments = [split_sentence(line, language) for line in _brown()]
    elif name in _SPEECHES:
        speeches = _members(text, r".*\.txt")
        segments = [each for speech in speeches for each in split_text([speech], language)]
    else:
        segments = [each for d in read_documents(text) for each in split_text(d.text, language)]
    return [Sentence(tuple(each.forms), ()) for each in segments if each.forms]


def _members(name: str, pattern: str) -> list[str]:
    with (
        zipfile.ZipFile(named.lexicon_path(name)) as archive,
        warnings.catch_warnings(action="ignore", category=MetaphorWarning),  # Not all are UTF-8.
    ):
        chosen = sorted(each for each in archive.namelist() if re.fullmatch(pattern, each))
        return [decoded(archive.read(each), each) for each in chosen]


def _brown() -> Iterator[str]:
    """A line is a sentence of `word/tag`. Some marks stand twice, and quotes are two characters."""
    for member in _members("brown", r"brown/c[a-z]\d\d"):
        for line in member.splitlines():
            words = " ".join(each.rpartition("/")[0] for each in line.split())
            yield re.sub(r"([;?!:]) \1", r"\1", re.sub(r"``|''", '"', words))

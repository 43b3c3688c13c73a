"""Text with no labels, for a teacher to label: a named collection, or the user's documents."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from metaphor_allennlp.core.corpora import named
from metaphor_allennlp.core.errors import MetaphorWarning
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.text.decoding import decoded
from metaphor_allennlp.core.text.documents import read_documents
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.segmenting import split_sentence, split_text

_SPEECHES = ("inaugural", "state-union")


def read_unlabelled(text: str, language: Language) -> list[Sentence]:
    """`text` is `brown`, `inaugural`, `state-union`, a file or a folder."""
    name = None if Path(text).expanduser().exists() else text
    if name == "brown":
        lines = (line for each in named_texts(name).values() for line in each.split("\n\n"))
        segments = [split_sentence(line, language) for line in lines]
    elif name in _SPEECHES:
        speeches = named_texts(name).values()
        segments = [each for speech in speeches for each in split_text([speech], language)]
    else:
        segments = [each for d in read_documents(text) for each in split_text(d.text, language)]
    return [Sentence(tuple(each.forms), ()) for each in segments if each.forms]


def named_texts(name: str) -> dict[str, str]:
    """The texts of `brown`, `inaugural` or `state-union`, by their names in its archive."""
    if name != "brown":
        return _members(name, r".*\.txt")
    members = _members(name, r"brown/c[a-z]\d\d")
    return {each: "\n\n".join(_untagged(text)) for each, text in members.items()}


def _members(name: str, pattern: str) -> dict[str, str]:
    with (
        zipfile.ZipFile(named.lexicon_path(name)) as archive,
        warnings.catch_warnings(action="ignore", category=MetaphorWarning),  # Not all are UTF-8.
    ):
        chosen = sorted(each for each in archive.namelist() if re.fullmatch(pattern, each))
        return {each: decoded(archive.read(each), each) for each in chosen}


def _untagged(text: str) -> Iterator[str]:
    """Brown has a sentence of `word/tag` on each line. Some marks stand twice, and so do quotes."""
    for line in filter(str.strip, text.splitlines()):
        words = " ".join(each.rpartition("/")[0] for each in line.split())
        yield re.sub(r"([;?!:]) \1", r"\1", re.sub(r"``|''", '"', words))

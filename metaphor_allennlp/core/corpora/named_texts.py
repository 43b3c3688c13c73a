"""The named collections of plain text: Brown, and the presidents' speeches."""

import re
import warnings
import zipfile
from collections.abc import Iterator

from metaphor_allennlp.core.corpora import downloads
from metaphor_allennlp.core.corpora.catalogue import LEXICONS
from metaphor_allennlp.core.errors import MetaphorWarning
from metaphor_allennlp.core.text.decoding import decoded

_BIG5 = re.compile("¡[@KX¦§¨]")  # Six speeches have their punctuation in that encoding.


def read(name: str) -> dict[str, str]:
    """Give the texts of `brown`, `inaugural` or `state-union`, by their names in its archive."""
    return {each: _BIG5.sub(_from_big5, text) for each, text in as_stored(name).items()}


def _from_big5(pair: re.Match[str]) -> str:
    return pair[0].encode("latin-1").decode("cp950").replace("\u3000", " ")


def as_stored(name: str) -> dict[str, str]:
    """Give the texts with any garbled punctuation unmended. Labels by position count in these."""
    if name != "brown":
        return _members(name, r".*\.txt")
    members = _members(name, r"brown/c[a-z]\d\d")
    return {each: "\n\n".join(_untagged(text)) for each, text in members.items()}


def _members(name: str, pattern: str) -> dict[str, str]:
    with (
        zipfile.ZipFile(downloads.fetch(LEXICONS[name].parts[""])) as archive,
        warnings.catch_warnings(action="ignore", category=MetaphorWarning),  # Not all are UTF-8.
    ):
        chosen = sorted(each for each in archive.namelist() if re.fullmatch(pattern, each))
        return {each: decoded(archive.read(each), each) for each in chosen}


def _untagged(text: str) -> Iterator[str]:
    """Brown has a sentence of `word/tag` on each line. Some marks stand twice, and so do quotes."""
    for line in filter(str.strip, text.splitlines()):
        words = " ".join(each.rpartition("/")[0] for each in line.split())
        yield re.sub(r"([;?!:]) \1", r"\1", re.sub(r"``|''", '"', words))

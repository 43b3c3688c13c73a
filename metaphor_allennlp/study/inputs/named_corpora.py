"""The corpora that a study takes by name, as its texts or as its reference."""

import os
import re
from pathlib import PurePosixPath

from metaphor_allennlp.core.corpora import named_texts
from metaphor_allennlp.core.text.documents import Document

NAMES = ("inaugural", "state-union", "brown")
_FIRST_ON_RADIO = 1925  # Coolidge's was the first inaugural address to be broadcast nationally.

# The files give surnames alone. From each of these years on, the name is the later president's.
_NAMESAKES = {
    "Adams": (1825, "John Adams", "John Quincy Adams"),
    "Harrison": (1889, "William Henry Harrison", "Benjamin Harrison"),
    "Roosevelt": (1933, "Theodore Roosevelt", "Franklin Roosevelt"),
    "Bush": (2001, "George H. W. Bush", "George W. Bush"),
}


def is_named(name: str) -> bool:
    """A file or a folder of that name comes first."""
    return name in NAMES and not os.path.exists(name)


def documents_of(corpus: str) -> list[Document]:
    """A speech has its `year`, `president` and `era`. A text of Brown has its `genre`'s letter."""
    documents = []
    for member, text in named_texts.read(corpus).items():
        file = PurePosixPath(member).name
        metadata = {"genre": file[1]} if corpus == "brown" else _of_a_speech(file)
        documents.append(Document(text, f"{corpus}/{file}", metadata))
    return documents


def _of_a_speech(file: str) -> dict[str, str]:
    year, surname, *_ = re.split(r"[-.]", file.replace("GWBush", "Bush"))
    since, earlier, later = _NAMESAKES.get(surname, (0, surname, surname))
    era = "broadcast" if int(year) >= _FIRST_ON_RADIO else "print"
    return {"year": year, "president": later if int(year) >= since else earlier, "era": era}

"""Text with no labels, for a teacher to label: a named collection, or the user's documents."""

from pathlib import Path

from metaphor_allennlp.core.corpora import named_texts
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.text.documents import read_documents
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.core.text.segmenting import split_sentence, split_text

_SPEECHES = ("inaugural", "state-union")


def read_unlabelled(text: str, language: Language) -> list[Sentence]:
    """Read the sentences of `brown`, `inaugural`, `state-union`, a file or a folder."""
    name = None if Path(text).expanduser().exists() else text
    if name == "brown":
        lines = (line for each in named_texts.read(name).values() for line in each.split("\n\n"))
        segments = [split_sentence(line, language) for line in lines]
    elif name in _SPEECHES:
        speeches = named_texts.read(name).values()
        segments = [each for speech in speeches for each in split_text([speech], language)]
    else:
        segments = [each for d in read_documents(text) for each in split_text(d.text, language)]
    return [Sentence(tuple(each.forms), ()) for each in segments if each.forms]

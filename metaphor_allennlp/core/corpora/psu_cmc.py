"""The PSU Chinese Metaphor Corpus: a sentence a row, with a list of words and one of labels."""

import ast
import csv
import io
from pathlib import Path

from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.decoding import read_text


def read(path: Path) -> list[Sentence]:
    sentences = []
    for row in csv.DictReader(io.StringIO(read_text(path))):
        words, labels = (ast.literal_eval(row[k]) for k in ("sent_txt_tokenized", "metaphor_seq"))
        targets = tuple(Target(place, label) for place, label in enumerate(labels))
        sentences.append(Sentence(tuple(words), targets, row["sent_index"]))
    return sentences

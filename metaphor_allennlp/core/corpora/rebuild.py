"""Recipes for files that have no download of their own. Each result must match its checksum."""

import ast
import csv
import io
import string
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy

from metaphor_allennlp.core.corpora.formats import read_file
from metaphor_allennlp.core.text.decoding import open_bytes, open_text, read_text


def _is_punctuation(word: str) -> bool:
    return word in string.punctuation


def _melbert_vua18(source: Path, errors: str) -> Iterator[str]:
    """MelBERT glues punctuation and clitics to the word before, which keeps its label and POS."""
    with open_bytes(source) as stream:
        text = open_text(stream, "utf-8", errors).read()  # MelBERT's own way with bad bytes.
    yield "index\tlabel\tsentence\tPOS\tw_index"
    for row in csv.DictReader(io.StringIO(text, newline="")):
        labels, tags = (ast.literal_eval(row[name]) for name in ("label_seq", "pos_seq"))
        words: list[str] = []
        kept = []
        for word, label, tag in zip(row["sentence"].split(), labels, tags, strict=True):
            if words and (_is_punctuation(word) or word.startswith("'") or word == "n't"):
                words[-1] += word
            else:
                words.append(word)
                kept.append((label, tag))
        sentence = " ".join(words)
        for index, (label, tag) in enumerate(kept):
            yield f"{row['txt_id']} {row['sen_ix']}\t{label}\t{sentence}\t{tag}\t{index}"


def _melbert_vua20(source: Path) -> Iterator[str]:
    """The shared task's training text, less the tokens that DeepMet's preprocessing loses."""
    yield "index\tlabel\tsentence\tPOS\tFGPOS\tw_index"
    for sentence in read_file(source):
        text = " ".join(sentence.words)
        for word, target in zip(sentence.words, sentence.targets, strict=True):
            if not (_is_punctuation(word) or "," in word or "nan" in word or word == "null"):
                yield f"{sentence.id}\t{target.label}\t{text}\t_\t_\t{target.index}"


def _glove_100k(source: Path) -> Iterator[str]:
    """The 100,000 most frequent words of the 50-wide GloVe 6B, to five digits."""
    with zipfile.ZipFile(source) as archive, archive.open("glove.6B.50d.txt") as stream:
        for line in islice(open_text(stream, "utf-8", "strict"), 100_000):
            word, *values = line.rstrip().split(" ")
            yield " ".join([word, *(f"{v:.5g}" for v in numpy.array(values, numpy.float32))])


def _lancaster_means(source: Path) -> Iterator[str]:
    """The word and the 11 means, which are the first 12 of the official file's 45 columns."""
    header, *rows = (row[:12] for row in csv.reader(io.StringIO(read_text(source))) if row)
    yield ",".join(header)
    for word, *means in sorted([word.upper(), *means] for word, *means in rows):
        yield ",".join([word, *(f"{float(mean):.15g}" for mean in means)])


def _wordnet_senses(source: Path) -> Iterator[str]:
    """Each single word's first definition, without the examples, from which MOH-X was drawn."""
    yield "word\tpos\tdefinition"
    with zipfile.ZipFile(source) as archive:

        def entries(name: str) -> list[str]:
            with archive.open(f"wordnet/{name}") as stream:
                return [line for line in open_text(stream, "utf-8", "strict") if line[0] != " "]

        for pos in ("adj", "adv", "noun", "verb"):
            glosses = {line[:8]: line.partition("| ")[2] for line in entries(f"data.{pos}")}
            for word, _, senses, *rest in map(str.split, entries(f"index.{pos}")):
                if "_" not in word:
                    definition = glosses[rest[-int(senses)]].partition('"')[0].strip("; \r\n")
                    yield f"{word}\t{pos.upper()}\t{definition}"


RECIPES: dict[str, Callable[[Path], Iterator[str]]] = {
    "melbert-vua18": partial(_melbert_vua18, errors="replace"),
    "melbert-vua18-dev": partial(_melbert_vua18, errors="ignore"),
    "melbert-vua20": _melbert_vua20,
    "glove-100k": _glove_100k,
    "lancaster-means": _lancaster_means,
    "wordnet-senses": _wordnet_senses,
}

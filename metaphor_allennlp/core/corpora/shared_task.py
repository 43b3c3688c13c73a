"""The files of the 2018 and 2020 shared tasks: a corpus with `M_` marks, and lists of token ids."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.text.sheet import Row, open_sheet

_MARK = "M_"
_RATED = re.compile(r"(.+)_(-?[01](?:\.\d+)?)")
_TOKEN = re.compile(r'"?([^\s,;"]+)_(\d+[a-z]?)_(\d+)"?(?:[,;\t]\s*(.*))?')


def is_corpus(names: list[str]) -> bool:
    return {"txt_id", "sentence_id", "sentence_txt"} <= set(names)


def parse_corpus(rows: list[Row], source: object) -> list[Sentence]:
    """Read the corpus file, with every word a target. The test corpus has no labels.

    In the file of novelty ratings, the targets are the rated words, such as `fatal_0.182`.
    """
    labelled = any(_MARK in row["sentence_txt"] for _, row in rows)
    rated = not labelled and any(re.search(r"\w_-?0\.\d", row["sentence_txt"]) for _, row in rows)
    sentences = []
    for line, row in rows:
        try:
            marked = cells.parse_words(row["sentence_txt"])
        except ValueError as error:
            raise error_at(source, line, str(error)) from error
        words = tuple(word.replace(_MARK, "") for word in marked)
        targets = tuple(
            Target(index, int(_MARK in word) if labelled else None)
            for index, word in enumerate(marked)
        )
        if rated:
            found = {n: match for n, word in enumerate(words) if (match := _RATED.fullmatch(word))}
            targets = tuple(
                Target(n, 1, values={"novelty": float(match[2])}) for n, match in found.items()
            )
            words = tuple(found[n][1] if n in found else word for n, word in enumerate(words))
        sentences.append(Sentence(words, targets, f"{row['txt_id']} {row['sentence_id']}"))
    return sentences


def is_token_list(first_line: str) -> bool:
    return _TOKEN.fullmatch(first_line.strip()) is not None


def parse_token_list(text: str, path: Path, corpora: list[Path] | None = None) -> list[Sentence]:
    """The listed tokens, in the sentences of the corpus files beside the list or one folder up."""
    sentences = {s.id: s for s in _read_corpora(corpora or _corpora_near(path))}
    targets: dict[str, dict[int, Target]] = defaultdict(dict)
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip(",;\t "):
            continue
        try:
            token = _TOKEN.fullmatch(line.strip())
            if token is None:
                raise ValueError("expected a token id, such as a1e-fragment01_1_4, and a label")
            name, index = f"{token[1]} {token[2]}", int(token[3]) - 1
            if name not in sentences or not 0 <= index < len(sentences[name].words):
                raise ValueError(f"the corpus has no word {index + 1} in sentence {name}")
            if index in targets[name]:
                raise ValueError("this token id is listed twice")
            label = None if token[4] is None else cells.parse_label(token[4].strip('"'))
            targets[name][index] = Target(index, label)
        except ValueError as error:
            raise error_at(path, number, str(error)) from error
    return [replace(sentences[name], targets=tuple(t.values())) for name, t in targets.items()]


def _corpora_near(path: Path) -> list[Path]:
    for folder in path.resolve().parents[:2]:
        if found := sorted(folder.glob("vuamc_corpus_*.csv*")):
            return found
    raise MetaphorError(
        f"{path}: lists token ids, whose sentences are in vuamc_corpus_train.csv or "
        "vuamc_corpus_test.csv; put that file in the same folder or the one above"
    )


def _read_corpora(paths: list[Path]) -> Iterator[Sentence]:
    for path in paths:
        rows = open_sheet(path).rows(is_corpus)
        if rows is None:
            raise MetaphorError(f"{path}: expected the columns txt_id, sentence_id, sentence_txt")
        yield from parse_corpus(rows, path)

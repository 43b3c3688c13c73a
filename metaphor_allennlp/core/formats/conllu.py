"""CoNLL-U, with the marks and the values in the MISC column."""

import re
from typing import TextIO

from metaphor_allennlp.core.errors import error_at
from metaphor_allennlp.core.formats.token_files import token_rows
from metaphor_allennlp.core.formats.writer import Token, Writer, marked_with, sentence_lines
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.sentence import Sentence, Target
from metaphor_allennlp.core.marks.columns import SCORE_DIGITS, column_named
from metaphor_allennlp.core.marks.document import DocumentStream, flat
from metaphor_allennlp.core.safe_text import one_line, visible
from metaphor_allennlp.core.text.normalising import is_word

_IN_CONLLU = re.compile(r"^1(\t[^\t\n]*){8}\t[^\t\n]*$", re.MULTILINE)
_MARK = re.compile(r"[\t|]metaphor *= *([^|\n]*)", re.IGNORECASE)


class ConlluWriter(Writer):
    def __init__(self, output: TextIO) -> None:
        self._output, self._count = output, 0

    def write(self, document: DocumentStream) -> None:
        opening = f"# newdoc id = {one_line(document.name)}\n"
        for key, value in flat(marked_with(document)):
            opening += f"# {key} = {one_line(value)}\n" if value else ""
        for line, tokens in sentence_lines(document):
            self._count += 1
            self._output.write(f"{opening}# sent_id = {self._count}\n# text = {line}\n")
            for number, token in enumerate(tokens, 1):
                self._output.write("\t".join([str(number), *_cells(token, line)]) + "\n")
            self._output.write("\n")
            opening = ""


def _cells(token: Token, line: str) -> list[str]:
    word, misc = token.word, []
    if word.score is not None:
        misc.append(f"Metaphor={'Yes' if word.is_metaphor else 'No'}")
        misc.append(f"MetaphorScore={round(word.score, SCORE_DIGITS)}")
    values = {
        name: _cell(name, value)
        for name, value in word.values.items()
        if value is not None and value is not False
    }
    lemma, tag = (values.pop(name, "_") for name in ("lemma", "pos"))
    for name, value in values.items():
        misc.append(f"{name.title().replace('_', '')}={value.replace('|', '/')}")
    if line[token.end : token.end + 1].strip():
        misc.append("SpaceAfter=No")
    misc.append(f"TokenRange={word.start}:{word.end}")
    return [token.form, lemma, tag, *"_" * 5, "|".join(misc)]


def _cell(name: str, value: object) -> str:
    text = "Yes" if value is True else visible(str(column_named(name).rounded(value)))
    return "_".join(text.split()) or "_"


def recognises(text: str) -> bool:
    return bool(_IN_CONLLU.search(text, 0, 100_000) and _MARK.search(text))


def parse(text: str, source: object) -> list[Sentence]:
    """Read the sentences. A word with no `Metaphor=` is literal, unless others are called so."""
    says_literal = any(cells.label_or_none(value) == 0 for value in _MARK.findall(text))
    sentences = []
    for rows in token_rows(text):
        words: list[str] = []
        targets = []
        for line, row in rows:
            try:
                if len(row) != 10:
                    raise ValueError(f"CoNLL-U has 10 columns between tabs, and not {len(row)}")
                mark = _MARK.search(f"\t{row[9]}")
                if not row[0].isdigit():
                    if mark:
                        raise ValueError(f"{row[0]} is not one word; label its parts instead")
                    continue
                if mark or (is_word(row[1]) and not says_literal):
                    label = cells.parse_label(mark[1]) if mark else 0
                    targets.append(Target(len(words), label, row[3].strip("_") or None))
                words.append(row[1])
                cells.check_length(len(words))
            except ValueError as error:
                raise error_at(source, line, str(error)) from error
        sentences.append(Sentence(tuple(words), tuple(targets)))
    return sentences

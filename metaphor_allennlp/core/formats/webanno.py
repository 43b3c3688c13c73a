"""WebAnno TSV 3, which INCEpTION imports and exports."""

import re
from typing import TextIO

from metaphor_allennlp.core.errors import MetaphorError, error_at
from metaphor_allennlp.core.formats.token_files import (
    marked_or_literal,
    span_is_metaphor,
    token_rows,
)
from metaphor_allennlp.core.formats.writer import Writer, sentence_lines
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.cells import LABEL_NAMES
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.marks.document import DocumentStream


class WebAnnoWriter(Writer):
    """Its offsets count UTF-16 units, and INCEpTION refuses a blank line at the end."""

    def __init__(self, output: TextIO) -> None:
        self._output, self._count, self._offset = output, 0, 0
        output.write("#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Metaphor|label\n\n")

    def write(self, document: DocumentStream) -> None:
        name = re.sub(r"\W", "_", document.name)
        for line, tokens in sentence_lines(document):
            self._count += 1
            text = line.replace("\\", "\\\\")
            self._output.write(f"\n#Sentence.id={name}_{self._count}\n#Text={text}\n")
            for number, token in enumerate(tokens, 1):
                start = self._offset + _units(line[: token.start])
                form = re.sub(r"->|[][\\|_;*]", r"\\\g<0>", token.form)
                label = "metaphor" if token.word.is_metaphor else "_"
                span = f"{start}-{start + _units(token.form)}"
                self._output.write(f"{self._count}-{number}\t{span}\t{form}\t{label}\n")
            self._offset += _units(line) + 1


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def recognises(text: str) -> bool:
    return text.lstrip().startswith("#FORMAT=WebAnno TSV 3")


def parse(text: str, source: object) -> list[Sentence]:
    column, sentences = _label_column(text, source), []
    for rows in token_rows(text):
        words: list[str] = []
        marks: list[int] = []
        for line, row in rows:
            try:
                if len(row) <= column or ("." in row[0] and not words):
                    raise ValueError(f"expected a token, with its label in column {column + 1}")
                if "." not in row[0]:  # Otherwise it is a part of the word above.
                    words.append(re.sub(r"\\(->|[][\\|_;*])", r"\1", row[2]))
                    marks.append(0)
                for value in re.sub(r"\[\d+\]", "", row[column]).split("|"):
                    marks[-1] |= value != "_" and span_is_metaphor(value)
                cells.check_length(len(words))
            except ValueError as error:
                raise error_at(source, line, str(error)) from error
        sentences.append(marked_or_literal(words, marks))
    return sentences


def _label_column(text: str, source: object) -> int:
    column = 3
    for line, declared in enumerate(text.split("\n", 200)[:200], 1):
        if not declared.startswith("#T_"):
            continue
        layer, *features = declared.strip().rstrip("|").lower().split("|")
        if re.fullmatch(r"#t_sp=.*\.metaphors?", layer):
            named = [place for place, name in enumerate(features) if name in LABEL_NAMES]
            if len(features) > 1 and not named:
                cause = f"any of {', '.join(features)} could be the label; name that one `label`"
                raise error_at(source, line, cause)
            return column + min(named, default=0)
        column += len(features) or 1
    raise MetaphorError(f"{source}: has no span layer named Metaphor")

"""The outputs of `allennlp detect` for annotation tools. `corpora/exchange.py` reads them back."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from metaphor_allennlp.common.safe_text import one_line, visible
from metaphor_allennlp.detection.marks import MarkedWord, flat
from metaphor_allennlp.detection.writers import Marked, Writer, origin


class _Token(NamedTuple):
    form: str
    start: int  # In its line.
    word: MarkedWord

    @property
    def end(self) -> int:
        return self.start + len(self.form)


def _lines(document: Marked) -> Iterator[tuple[str, list[_Token]]]:
    """Each sentence on one line, with one space wherever its words stood apart."""
    for sentence in document.sentences:
        line = ""
        tokens: list[_Token] = []
        for word in sentence.records:
            line += " " * bool(tokens and tokens[-1].word.end < word.start)
            tokens.append(_Token("".join(visible(word.text).split()), len(line), word))
            line += tokens[-1].form
        if tokens:
            yield line, tokens


class ConlluWriter(Writer):
    def __init__(self, output: TextIO) -> None:
        self._output, self._count = output, 0

    def write(self, document: Marked) -> None:
        opening = f"# newdoc id = {one_line(document.name)}\n"
        for key, value in flat(origin(document)):
            opening += f"# {key} = {one_line(value)}\n" if value else ""
        for line, tokens in _lines(document):
            self._count += 1
            self._output.write(f"{opening}# sent_id = {self._count}\n# text = {line}\n")
            for number, token in enumerate(tokens, 1):
                word, about = token.word, []
                if word.score is not None:
                    about += [f"Metaphor={'Yes' if word.is_metaphor else 'No'}"]
                    about += [f"MetaphorScore={word.score:.3f}"]
                values = {k: _cell(v) for k, v in word.values.items() if v is not None}
                lemma, tag = (values.pop(name, "_") for name in ("lemma", "pos"))
                for name, value in values.items():
                    about += [f"{name.title().replace('_', '')}={value.replace('|', '/')}"]
                about += ["SpaceAfter=No"] * bool(line[token.end : token.end + 1].strip())
                about += [f"TokenRange={word.start}:{word.end}"]
                cells = [str(number), token.form, lemma, tag, *"_" * 5, "|".join(about)]
                self._output.write("\t".join(cells) + "\n")
            self._output.write("\n")
            opening = ""


def _cell(value: object) -> str:
    text = f"{value:.3f}" if isinstance(value, float) else visible(str(value))
    return "_".join(text.split()) or "_"


class WebAnnoWriter(Writer):
    """Its offsets count UTF-16 units, and INCEpTION refuses a blank line at the end."""

    def __init__(self, output: TextIO) -> None:
        self._output, self._count, self._offset = output, 0, 0
        output.write("#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Metaphor|label\n\n")

    def write(self, document: Marked) -> None:
        name = re.sub(r"\W", "_", document.name)
        for line, tokens in _lines(document):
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


class LabelStudioWriter(Writer):
    """A task for each sentence, with the marks as its prediction."""

    def __init__(self, output: TextIO, model: str) -> None:
        self._output, self._model, self._separator = output, model, "\n"
        output.write("[")

    def write(self, document: Marked) -> None:
        for line, tokens in _lines(document):
            spans = [self._span(token) for token in tokens if token.word.is_metaphor]
            about = {f"document_{key}": value for key, value in document.metadata.items()}
            task = {
                "data": {"text": line, "file": document.name, "start": tokens[0].word.start}
                | {"language": document.language, **about},
                "predictions": [{"model_version": self._model, "result": spans}],
            }
            self._output.write(self._separator + json.dumps(task))
            self._separator = ",\n"

    @staticmethod
    def _span(token: _Token) -> dict[str, object]:
        value = {"start": token.start, "end": token.end, "text": token.form, "labels": ["Metaphor"]}
        names = {"id": f"at{token.start}", "from_name": "label", "to_name": "text"}
        return names | {"type": "labels", "value": value, "score": token.word.score}

    def close(self) -> None:
        self._output.write("\n]\n")

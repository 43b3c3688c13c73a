"""One word a line with its label last, and a blank line between sentences."""

from itertools import groupby

from metaphor_allennlp.corpora import cells
from metaphor_allennlp.corpora.sentence import Sentence, Target
from metaphor_allennlp.errors import error_at


def _columns(line: str) -> list[str]:
    return [cell.strip() for cell in line.rstrip().split("\t")] if "\t" in line else line.split()


def matches(first_line: str) -> bool:
    columns = _columns(first_line)
    return len(columns) >= 2 and " " not in columns[0] and cells.is_label(columns[-1])


def parse(text: str, source: object) -> list[Sentence]:
    sentences = []
    lines = enumerate(text.split("\n"), 1)
    for filled, group in groupby(lines, key=lambda numbered: bool(numbered[1].strip())):
        if not filled:
            continue
        words: list[str] = []
        targets = []
        for number, line in group:
            word, *rest = _columns(line)
            try:
                targets.append(Target(len(words), cells.parse_label(rest[-1] if rest else None)))
                words.append(word)
                cells.check_length(len(words))
            except ValueError as error:
                raise error_at(source, number, str(error)) from error
        sentences.append(Sentence(tuple(words), tuple(targets)))
    return sentences

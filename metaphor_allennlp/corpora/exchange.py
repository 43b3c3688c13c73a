"""What annotation tools export: CoNLL-U, WebAnno TSV 3, and Label Studio's JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from metaphor_allennlp.common.errors import MetaphorError, error_at, warn
from metaphor_allennlp.corpora import cells
from metaphor_allennlp.corpora.rows import LABEL_NAMES
from metaphor_allennlp.corpora.sentence import Sentence, Target
from metaphor_allennlp.text.normalising import is_word
from metaphor_allennlp.text.segmenting import split_sentence

_IN_CONLLU = re.compile(r"^1(\t[^\t\n]*){8}\t[^\t\n]*$", re.MULTILINE)
_MARK = re.compile(r"[\t|]metaphor *= *([^|\n]*)", re.IGNORECASE)


def parse(text: str, source: object) -> list[Sentence] | None:
    """None if the text is in some other format."""
    if text.lstrip().startswith("#FORMAT=WebAnno TSV 3"):
        return _webanno(text, source)
    if re.match(r"\s*\[\s*\{", text) and '"data"' in text:
        return _label_studio(text, source)
    if _IN_CONLLU.search(text, 0, 100_000) and _MARK.search(text):
        return _conllu(text, source)
    return None


def _token_rows(text: str) -> Iterator[list[tuple[int, list[str]]]]:
    for filled, lines in groupby(enumerate(text.split("\n"), 1), lambda n: bool(n[1].strip())):
        rows = [(n, line.split("\t")) for n, line in lines if not line.startswith("#")]
        if filled and rows:
            yield rows


def _marked_or_literal(words: Sequence[str], marks: Sequence[int]) -> Sentence:
    """Every word has a label. As in `detect`, punctuation has none, unless it is marked."""
    cells.check_length(len(words))
    pairs = enumerate(zip(words, marks, strict=True))
    return Sentence(tuple(words), tuple(Target(n, m) for n, (w, m) in pairs if m or is_word(w)))


def _conllu(text: str, source: object) -> list[Sentence]:
    """A word with no `Metaphor=` is literal, unless the file says so of some words."""
    says_literal = any(cells.label_or_none(value) == 0 for value in _MARK.findall(text))
    sentences = []
    for rows in _token_rows(text):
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


def _webanno(text: str, source: object) -> list[Sentence]:
    column, sentences = _webanno_column(text, source), []
    for rows in _token_rows(text):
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
                    marks[-1] |= value == "*" or (value != "_" and cells.parse_label(value))
                cells.check_length(len(words))
            except ValueError as error:
                raise error_at(source, line, str(error)) from error
        sentences.append(_marked_or_literal(words, marks))
    return sentences


def _webanno_column(text: str, source: object) -> int:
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


def _label_studio(text: str, source: object) -> list[Sentence]:
    """People's annotations are read. Only a file that has none gives its predictions."""
    try:
        tasks = json.loads(text)
    except json.JSONDecodeError as error:
        raise error_at(source, error.lineno, f"is not valid JSON ({error.msg})") from error
    sentences, number = [], 0
    try:
        key = "annotations" if any(task.get("annotations") for task in tasks) else "predictions"
        for task in tasks:
            number += 1
            done = [each for each in task.get(key, []) if not each.get("was_cancelled")]
            if len(done) > 1:
                raise ValueError(f"it has {len(done)} {key}; export one person's at a time")
            sentences += [_task(task["data"], each["result"]) for each in done]
    except ValueError as error:
        raise MetaphorError(f"{source}, task {number}: {error}") from error
    except (KeyError, TypeError, AttributeError) as error:
        cause = "expected Label Studio's JSON export, with spans of the key `text`"
        raise MetaphorError(f"{source}, task {max(number, 1)}: {cause}") from error
    if not sentences:
        raise MetaphorError(f"{source}: none of its tasks has been annotated")
    if skipped := len(tasks) - len(sentences):
        warn(f"{source}: {skipped:,} of {len(tasks):,} tasks have no annotation, and are left out")
    return sentences


def _task(data: dict[str, Any], results: list[dict[str, Any]]) -> Sentence:
    text = data["text"]
    cells.check_size(text)
    spans = []
    for value in (result["value"] for result in results if result["type"] == "labels"):
        start, end = value["start"], value["end"]
        if (found := text[start:end]).split() != value.get("text", found).split() or not found:
            raise ValueError(f"its span of {value.get('text')!r} points at {found!r}")
        if sum(map(cells.parse_label, value["labels"])):
            spans.append((start, end))
    segment = split_sentence(text, cells.parse_language(data.get("language")))
    marks = [int(any(a < end and start < b for a, b in spans)) for start, end in segment.offsets]
    return _marked_or_literal(segment.words, marks)

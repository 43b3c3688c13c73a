"""Label Studio's JSON: tasks to import, and the annotations that it exports."""

import json
import re
from typing import Any, TextIO

from metaphor_allennlp.core.errors import MetaphorError, error_at, warn
from metaphor_allennlp.core.formats.token_files import marked_or_literal
from metaphor_allennlp.core.formats.writer import Token, Writer, sentence_lines
from metaphor_allennlp.core.labels import cells
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.marks.document import DocumentStream
from metaphor_allennlp.core.text.segmenting import split_sentence


class LabelStudioWriter(Writer):
    """A task for each sentence, with the marks as its prediction."""

    def __init__(self, output: TextIO, model: str) -> None:
        self._output, self._model, self._separator = output, model, "\n"
        output.write("[")

    def write(self, document: DocumentStream) -> None:
        for line, tokens in sentence_lines(document):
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
    def _span(token: Token) -> dict[str, object]:
        value = {"start": token.start, "end": token.end, "text": token.form, "labels": ["Metaphor"]}
        names = {"id": f"at{token.start}", "from_name": "label", "to_name": "text"}
        return names | {"type": "labels", "value": value, "score": token.word.score}

    def close(self) -> None:
        self._output.write("\n]\n")


def recognises(text: str) -> bool:
    return bool(re.match(r"\s*\[\s*\{", text)) and '"data"' in text


def parse(text: str, source: object) -> list[Sentence]:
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
    return marked_or_literal(segment.words, marks)

"""A person's label for a word, and the file in a study's folder that collects such labels."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from metaphor_allennlp.core.errors import error_at, warn
from metaphor_allennlp.core.labels.coders import UNSURE
from metaphor_allennlp.core.storage import check_format, format_stamp

FILE_NAME = "labels.jsonl"
SOURCE, TARGET, EXPRESSION, TOPIC = CODES = ("source", "target", "expression", "topic")

_FORMAT = "labels"


@dataclass(frozen=True)
class Label:
    """One coder's decision on one word, which is found by its sentence and its place there.

    `sentence` is on one line, and `occurrence` says which of the text's identical sentences it is.
    Without that, `start`, the word's offset in the text when it was labelled, decides. `label` is
    1, 0, "unsure", or None for a label that is withdrawn. A code of "" says that there is none.
    `draw` is empty unless the word was asked as a part of the random sample.
    """

    file: str
    sentence: str
    word_start: int | None
    word: str
    coder: str
    label: int | str | None
    occurrence: int | None = None
    start: int | None = None
    codes: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    time: str = ""  # ISO 8601, in UTC.
    draw: str = ""
    from_file: str = ""  # The name of the checked file that it was read from.

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, given: Any) -> "Label":
        """Raises ValueError unless it is what `to_dict` gives. Other keys are passed over."""
        try:
            label = cls(
                **{each.name: given[each.name] for each in fields(cls) if each.name in given}
            )
            texts = [label.file, label.sentence, label.word, label.coder, label.note, label.time]
            texts += [label.draw, label.from_file, *label.codes.keys(), *label.codes.values()]
        except (TypeError, AttributeError) as error:
            raise ValueError(
                "a label needs file, sentence, word_start, word, coder, label"
            ) from error
        places = (label.word_start, label.occurrence, label.start)
        if not all(place is None or (type(place) is int and place >= 0) for place in places):
            raise ValueError("a label's word_start, occurrence and start must be whole numbers")
        if not all(isinstance(text, str) for text in texts) or not label.coder:
            raise ValueError("a label needs a coder, and its names, codes and note must be text")
        if label.label not in (0, 1, UNSURE, None):
            raise ValueError(f'the label must be 1, 0, "unsure" or null, not {label.label!r}')
        return label


def append_labels(folder: Path, labels: Iterable[Label]) -> None:
    """Add the labels to the folder's file. They are on the disk when this returns."""
    lines = "".join(json.dumps(each.to_dict() | format_stamp(_FORMAT)) + "\n" for each in labels)
    with (folder / FILE_NAME).open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        was_cut_short = file.read(1) not in (b"", b"\n")
        file.write((("\n" if was_cut_short else "") + lines).encode())
        file.flush()
        os.fsync(file.fileno())


def read_labels(folder: Path) -> list[Label]:
    """All the labels in the folder's file, in the order in which they were made."""
    if not (path := folder / FILE_NAME).exists():
        return []
    labels = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            record = json.loads(line) if line.strip() else None
        except ValueError:
            warn(f"{path}, line {number}: is passed over, since it was not written to its end")
            continue
        if record is not None:
            check_format(record, _FORMAT, f"{path}, line {number}")
            try:
                labels.append(Label.from_dict(record))
            except ValueError as error:
                raise error_at(path, number, str(error)) from error
    return labels

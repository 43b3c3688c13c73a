"""Works out what a checked file adds to a study's log of labels, which only ever grows."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from metaphor_allennlp.core.labels.coders import coder_key
from metaphor_allennlp.study.coding.matching import NoSuchWordError, WordFinder
from metaphor_allennlp.study.labels import Label


def news(read: Iterable[Label], log: Iterable[Label], finder: WordFinder) -> Iterator[Label]:
    """Yield the labels that say something which their file had not said before.

    So a file that is given again changes nothing, even where the page has changed a label since. A
    label with no time gets the present one. One with no answer withdraws its file's earlier one.
    """
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def key(label: Label) -> tuple[Any, ...]:
        with suppress(NoSuchWordError):
            return coder_key(label.coder), finder.find(label)
        return coder_key(label.coder), label.file, label.sentence, label.word_start, label.start

    said: dict[tuple[Any, ...], tuple[Any, ...]] = {}
    timed = set()
    for label in log:
        timed.add((own := key(label), label.time, _content(label)))
        if label.from_file or not label.time:
            said[own, label.from_file] = _content(label)
    for label in read:
        own, content = key(label), _content(label)
        if label.time:
            if (own, label.time, content) not in timed:
                yield label
        elif content != said.get((own, label.from_file), said.get((own, ""), _NOTHING)):
            yield replace(label, time=now)


_NOTHING = ()


def _content(label: Label) -> tuple[Any, ...]:
    if label.label is None:
        return _NOTHING
    return label.label, tuple(sorted(label.codes.items())), label.note, label.draw

"""Trains one model on several corpora, each of which teaches one of its heads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.corpora.sentence import Sentence, around_targets, merge_targets, with_words
from metaphor_allennlp.corpora.unlabelled import read_unlabelled
from metaphor_allennlp.data.readers import SequenceReader
from metaphor_allennlp.text.languages import Language

_MAIN = "label"
_FIELDS = ("pos", "novelty", "domain", "topic", "metaphor_type")  # Other heads learn the labels.

ANY_WORD = -1


@dataclass
class HeadLabels:
    """By head, each word's value. That of `ANY_WORD` belongs to one word, which is not named."""

    values: dict[str, dict[int, Any]] = field(default_factory=dict)


class Source(FromParams):
    """Labelled `data` for the head `to` (by default, for the model's own score), or else `text`.

    `times` repeats it, and `every` takes one sentence in so many. A `transcript` is in lower case,
    and has no punctuation. `around` keeps only so many words on each side of a sentence's targets,
    which saves time where a long sentence has one.
    """

    def __init__(
        self,
        data: str | None = None,
        text: str | None = None,
        to: str = _MAIN,
        times: int = 1,
        every: int = 1,
        transcript: bool = False,
        around: int | None = None,
    ) -> None:
        if (data is None) == (text is None) or min(times, every) < 1:
            raise ConfigurationError("a source needs data or text; times and every count from 1")
        if around is not None and around < 0:
            raise ConfigurationError(f"around counts words, and cannot be {around}")
        self.name, self.to, self.times, self._around = data or text or "", to, times, around
        self._labelled, self._every, self._transcript = data is not None, every, transcript

    def read(self, language: Language) -> list[Sentence]:
        if self._labelled:
            rows = merge_targets(read_sentences(self.name))[:: self._every]
            if not any(map(self.values, rows)):
                raise MetaphorError(f"{self.name}: has no values for the head {self.to}")
        else:
            rows = read_unlabelled(self.name, language)[:: self._every]
        if self._around is not None:
            rows = [around_targets(row, self._around) for row in rows]
        return [row for row in map(_as_spoken, rows) if row.words] if self._transcript else rows

    def values(self, row: Sentence) -> dict[int, Any]:
        name = self.to if self.to in _FIELDS else _MAIN
        found = {target.index: getattr(target, name) for target in row.targets}
        unplaced = {ANY_WORD: row.domain} if name == "domain" and row.domain else {}
        return {place: value for place, value in found.items() if value is not None} or unplaced


def _as_spoken(row: Sentence) -> Sentence:
    kept = [place for place, word in enumerate(row.words) if re.search(r"\w", word)]
    return with_words(replace(row, words=tuple(map(str.lower, row.words))), kept)


@DatasetReader.register("metaphor_mixture")
class MixtureReader(SequenceReader):
    """`metaphor_sequence`, with the sources `mixed_in`. Give dev data a reader of its own.

    A sentence that several sources hold is one instance, with the values of all.
    """

    def __init__(self, mixed_in: list[Source] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._sources = mixed_in or []

    def _instances(self, rows: list[Sentence]) -> Iterator[Instance]:
        copies: dict[tuple, list[HeadLabels]] = {}

        def add(source: Source, sentences: list[Sentence]) -> None:
            for row in sentences * source.times:
                if row.id not in self._left_out:
                    same = copies.setdefault((row.id, row.words), [])
                    if not (room := next((g for g in same if source.to not in g.values), None)):
                        same.append(room := HeadLabels())
                    room.values[source.to] = source.values(row)

        add(Source(data=""), merge_targets(rows))
        for source in self._sources:
            add(source, source.read(self.language))
        for (_, words), same in copies.items():
            for given in same:
                labels = given.values.pop(_MAIN, {})
                instance = self.text_to_instance(words, list(map(labels.get, range(len(words)))))
                # AllenNLP visits every item of the metadata, each time that it moves a batch.
                instance["metadata"].metadata |= {"given": given, "offsets": None}
                yield instance

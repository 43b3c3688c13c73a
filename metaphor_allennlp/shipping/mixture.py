"""Trains one model on several corpora, each of which teaches some of its heads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.corpora.unlabelled import read_unlabelled
from metaphor_allennlp.core.labels.sentence import (
    Sentence,
    around_targets,
    merge_targets,
    with_words,
)
from metaphor_allennlp.core.text.languages import Language
from metaphor_allennlp.data.dataset_readers.sequence import SequenceReader

_MAIN = "label"


@dataclass
class HeadRows:
    """For each head that learns from a sentence: the data's name, and its row for that sentence."""

    rows: dict[str, tuple[str, Sentence]] = field(default_factory=dict)


class Source(FromParams):
    """Labelled `data` for the heads `to` (by default, for the model's own score), or else `text`.

    `times` repeats it, and `every` takes one sentence in so many. A `transcript` is in lower case,
    and has no punctuation. `around` keeps only so many words on each side of a sentence's targets,
    which saves time where a long sentence has one.
    """

    def __init__(
        self,
        data: str | None = None,
        text: str | None = None,
        to: Any = _MAIN,
        times: int = 1,
        every: int = 1,
        transcript: bool = False,
        around: int | None = None,
    ) -> None:
        if (data is None) == (text is None) or min(times, every) < 1:
            raise ConfigurationError("a source needs data or text; times and every count from 1")
        if around is not None and around < 0:
            raise ConfigurationError(f"around counts words, and cannot be {around}")
        self.name, self.times, self._around = data or text or "", times, around
        self.heads: list[str] = [to] if isinstance(to, str) else to
        self._labelled, self._every, self._transcript = data is not None, every, transcript

    def read(self, language: Language) -> list[Sentence]:
        if self._labelled:
            rows = merge_targets(read_sentences(self.name))[:: self._every]
        else:
            rows = read_unlabelled(self.name, language)[:: self._every]
        if self._around is not None:
            rows = [around_targets(row, self._around) for row in rows]
        return [row for row in map(_as_spoken, rows) if row.words] if self._transcript else rows


def _as_spoken(row: Sentence) -> Sentence:
    kept = [place for place, word in enumerate(row.words) if re.search(r"\w", word)]
    return with_words(replace(row, words=tuple(map(str.lower, row.words))), kept)


@DatasetReader.register("metaphor_mixture")
class MixtureReader(SequenceReader):
    """Reads the training data as `metaphor_sequence` does, and adds the sources `mixed_in`.

    A sentence that several sources hold is one instance. Its metadata has `given`, from which each
    head takes its own values. Give dev data a reader of its own.
    """

    def __init__(self, mixed_in: list[Source] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._sources = mixed_in or []

    def _instances(self, rows: list[Sentence]) -> Iterator[Instance]:
        copies: dict[tuple[str, ...], list[HeadRows]] = {}

        def add(source: Source, sentences: list[Sentence]) -> None:
            for row in sentences * source.times:
                if row.id not in self._left_out:
                    same = copies.setdefault(row.words, [])
                    free = (each for each in same if each.rows.keys().isdisjoint(source.heads))
                    if not (room := next(free, None)):
                        same.append(room := HeadRows())
                    room.rows |= dict.fromkeys(source.heads, (source.name, row))

        add(Source(data=""), merge_targets(rows))
        for source in self._sources:
            add(source, source.read(self.language))
        for words, same in copies.items():
            for given in same:
                _, row = given.rows.pop(_MAIN, ("", Sentence(words, ())))
                labels = {target.index: target.label for target in row.targets}
                instance = self.text_to_instance(words, list(map(labels.get, range(len(words)))))
                # AllenNLP visits every item of the metadata, each time that it moves a batch.
                instance["metadata"].metadata |= {"given": given, "offsets": None}
                yield instance

"""The two tasks. Each reader takes every file format and data name."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer
from allennlp.data.fields import MetadataField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from metaphor_allennlp.core.corpora.named import read_sentences
from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.core.text.languages import DEFAULT, language_named
from metaphor_allennlp.core.text.segmenting import offsets_when_joined

Offsets = Sequence[tuple[int, int]]


class MetaphorReader(DatasetReader):
    """Reads labelled sentences from a file or a data name. A subclass makes the instances.

    `token_indexers` index the field `tokens`. `leave_out` maps a text's id to the first and last
    number of the sentences to skip. `language` names the rules by which `predict` and `detect` cut
    raw text for the model.
    """

    def __init__(
        self,
        token_indexers: dict[str, TokenIndexer] | None = None,
        leave_out: dict[str, tuple[int, int]] | None = None,
        language: str = DEFAULT,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.language = language_named(language)
        self._left_out = {
            f"{text} {number}"
            for text, (first, last) in (leave_out or {}).items()
            for number in range(first, last + 1)
        }
        self._token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self.needs_labels = True  # Predictors turn this off.

    def _read(self, file_path: str | Path) -> Iterator[Instance]:
        rows = [row for row in read_sentences(file_path) if row.id not in self._left_out]
        labels = [target.label for row in rows for target in row.targets]
        if self.needs_labels and (not labels or None in labels):
            raise MetaphorError(
                f"{file_path}: training and scoring need a label for every target, and "
                f"{labels.count(None)} of {len(labels)} have none; name that column `label`"
            )
        yield from self._instances(rows)

    def _instances(self, rows: list[Sentence]) -> Iterable[Instance]:
        raise NotImplementedError

    def apply_token_indexers(self, instance: Instance) -> None:
        instance["tokens"].token_indexers = self._token_indexers

    @staticmethod
    def _text_fields(tokens: list[Token], offsets: Offsets | None, **more: Any) -> dict[str, Field]:
        words = [token.text for token in tokens]
        metadata = {"words": words, "offsets": offsets or offsets_when_joined(words), **more}
        return {"tokens": TextField(tokens), "metadata": MetadataField(metadata)}

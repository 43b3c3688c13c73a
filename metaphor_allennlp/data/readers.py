"""The two tasks. Each reader takes every file format and data name."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer
from allennlp.data.fields import MetadataField, SequenceLabelField, TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.corpora.named import read_sentences
from metaphor_allennlp.corpora.sentence import Sentence, merge_targets
from metaphor_allennlp.text.languages import DEFAULT, language_named
from metaphor_allennlp.text.segmenting import offsets_when_joined

Offsets = Sequence[tuple[int, int]]

# The values of Token.type_id from the target reader. 0 is padding.
CONTEXT, TARGET = 1, 2


def _between_commas(words: Sequence[str], index: int) -> tuple[int, int]:
    """The start and end of the stretch that holds the word. A comma may be glued to a word."""
    commas = [place for place, word in enumerate(words) if word.endswith(",")]
    start = max((place + 1 for place in commas if place < index), default=0)
    last = next((place for place in commas if place >= index), len(words) - 1)
    return start, last if words[last] == "," and last != index else last + 1


class MetaphorReader(DatasetReader):
    """`leave_out` maps a text's id to the first and last number of sentences to skip.

    `language` names the rules by which `predict` and `detect` cut raw text for the model.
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


@DatasetReader.register("metaphor_sequence")
class SequenceReader(MetaphorReader):
    """One instance a sentence. `tags` is 1 for a metaphor, and `annotated` says what to score."""

    def _instances(self, rows: list[Sentence]) -> Iterator[Instance]:
        for sentence in merge_targets(rows):
            if sentence.targets:
                labels = {t.index: t.label for t in sentence.targets if t.label is not None}
                aligned = [labels.get(index) for index in range(len(sentence.words))]
                yield self.text_to_instance(sentence.words, aligned if labels else None)

    def text_to_instance(
        self,
        words: Sequence[str],
        labels: Sequence[int | None] | None = None,
        offsets: Offsets | None = None,
    ) -> Instance:
        fields = self._text_fields([Token(word) for word in words], offsets)
        if labels is not None:
            fields["tags"] = SequenceLabelField([label or 0 for label in labels], fields["tokens"])
            annotated = torch.tensor([label is not None for label in labels])
            fields["annotated"] = TensorField(annotated, padding_value=False)
        return Instance(fields)


@DatasetReader.register("metaphor_target")
class TargetReader(MetaphorReader):
    """One instance a target word. Its token has `type_id` 2, and the others have 1.

    The metadata has the target's `pos`, if the data gives one, and its `local_context`.
    """

    def _instances(self, rows: list[Sentence]) -> Iterator[Instance]:
        for row in rows:
            for target in row.targets:
                yield self.text_to_instance(row.words, target.index, target.label, target.pos)

    def text_to_instance(
        self,
        words: Sequence[str],
        target_index: int,
        label: int | None = None,
        pos: str | None = None,
        offsets: Offsets | None = None,
    ) -> Instance:
        tokens = [Token(word, type_id=CONTEXT) for word in words]
        tokens[target_index] = Token(words[target_index], type_id=TARGET)
        clause = _between_commas(words, target_index)
        fields = self._text_fields(tokens, offsets, pos=pos, local_context=clause)
        fields["target_index"] = TensorField(torch.tensor(target_index))
        if label is not None:
            fields["label"] = TensorField(torch.tensor(label))
        return Instance(fields)

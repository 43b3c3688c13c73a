"""The reader for target-word classification."""

from collections.abc import Iterator, Sequence

import torch
from allennlp.data import DatasetReader, Instance, Token
from allennlp.data.fields import TensorField

from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.data.dataset_readers.metaphor import MetaphorReader, Offsets

# The values of Token.type_id from the target reader. 0 is padding.
CONTEXT, TARGET = 1, 2


def _between_commas(words: Sequence[str], index: int) -> tuple[int, int]:
    """The start and end of the stretch that holds the word. A comma may be glued to a word."""
    commas = [place for place, word in enumerate(words) if word.endswith(",")]
    start = max((place + 1 for place in commas if place < index), default=0)
    last = next((place for place in commas if place >= index), len(words) - 1)
    return start, last if words[last] == "," and last != index else last + 1


@DatasetReader.register("metaphor_target")
class TargetReader(MetaphorReader):
    """Makes one instance for each target word, for a model that judges one word at a time.

    In a batch, `target_index` and `label` are (batch,). The target's token has `type_id` 2, and the
    others have 1. The metadata has the target's `pos`, if the data gives one, and its
    `local_context`.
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

    def without_target(self, words: Sequence[str], offsets: Offsets | None = None) -> Instance:
        """Make an instance whose every word the predictor is to judge."""
        return Instance(self._text_fields([Token(word) for word in words], offsets))

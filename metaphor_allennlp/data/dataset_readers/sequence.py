"""The reader for sequence labelling."""

from collections.abc import Iterator, Sequence

import torch
from allennlp.data import DatasetReader, Instance, Token
from allennlp.data.fields import SequenceLabelField, TensorField

from metaphor_allennlp.core.labels.sentence import Sentence, merge_targets
from metaphor_allennlp.data.dataset_readers.metaphor import MetaphorReader, Offsets


@DatasetReader.register("metaphor_sequence")
class SequenceReader(MetaphorReader):
    """Makes one instance for each sentence, for a model that tags every word.

    The field `tags` is 1 for a metaphor, and `annotated` flags the words that have a label. In a
    batch, both are (batch, words).
    """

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

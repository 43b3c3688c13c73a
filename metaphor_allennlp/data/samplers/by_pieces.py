"""Batch samplers that group sentences by their length in word pieces.

Sentences with equal numbers of words differ in pieces, and padding them costs the encoder time.
"""

from collections.abc import Iterable, Iterator, Sequence

from allennlp.data import Instance
from allennlp.data.samplers import BatchSampler, BucketBatchSampler, MaxTokensBatchSampler
from allennlp.data.samplers.bucket_batch_sampler import add_noise_to_value


@BatchSampler.register("bucket_by_pieces")
class BucketByPieces(BucketBatchSampler):
    """Batches sentences that have about as many word pieces. It takes `bucket`'s arguments."""

    def _argsort_by_padding(
        self, instances: Iterable[Instance]
    ) -> tuple[list[int], list[list[int]]]:
        lengths = [max(each["tokens"].get_padding_lengths().values()) for each in instances]
        noisy = [add_noise_to_value(length, self.padding_noise) for length in lengths]
        order = sorted(range(len(lengths)), key=noisy.__getitem__)
        return order, [[lengths[index]] for index in order]


@BatchSampler.register("max_pieces")
class MaxPieces(MaxTokensBatchSampler, BucketByPieces):
    """Fills each batch with up to `max_tokens` padded word pieces, or else with one sentence."""

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        # AllenNLP's first batch is empty if even the shortest sentence is over the limit.
        return filter(None, super().get_batch_indices(instances))

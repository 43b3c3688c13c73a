"""Batch samplers that group sentences by their length in word pieces.

Sentences with equal numbers of words differ in pieces, and padding them costs the encoder time.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance
from allennlp.data.fields import TensorField
from allennlp.data.samplers import (
    BatchSampler,
    BucketBatchSampler,
    MaxTokensBatchSampler,
    bucket_batch_sampler,
)
from allennlp.data.samplers.bucket_batch_sampler import add_noise_to_value
from scipy.optimize import brentq

from metaphor_allennlp.text.normalising import lookup_key


@BatchSampler.register("bucket_by_pieces")
class BucketByPieces(BucketBatchSampler):
    """Takes `bucket`'s arguments, and needs no `sorting_keys`."""

    def _argsort_by_padding(
        self, instances: Iterable[Instance]
    ) -> tuple[list[int], list[list[int]]]:
        lengths = [max(each["tokens"].get_padding_lengths().values()) for each in instances]
        noisy = [add_noise_to_value(length, self.padding_noise) for length in lengths]
        order = sorted(range(len(lengths)), key=noisy.__getitem__)
        return order, [[lengths[index]] for index in order]


@BatchSampler.register("max_pieces")
class MaxPieces(MaxTokensBatchSampler, BucketByPieces):
    """A batch holds `max_tokens` padded pieces at most, or else one sentence."""

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        # AllenNLP's first batch is empty if even the shortest sentence is over the limit.
        return filter(None, super().get_batch_indices(instances))


@BatchSampler.register("sampled_literals")
class SampledLiterals(BucketByPieces):
    """Importance sampling for a per-target classifier: an epoch has a `share` of the targets.

    Every metaphor is drawn. A literal target is drawn the less often, the more seldom its word is a
    metaphor in the training data, down to `lowest_rate`. Each target that is drawn gets a `weight`
    in inverse proportion to its rate, so the expected gradient is that of the whole data.
    """

    def __init__(self, share: float = 0.25, lowest_rate: float = 0.04, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not 0 < lowest_rate <= share <= 1:
            raise ConfigurationError("sampled_literals needs 0 < lowest_rate <= share <= 1")
        self._share, self._lowest_rate = share, lowest_rate

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        rates = self._rates(instances)
        drawn = _systematic_sample(rates)
        for index in drawn:
            weight = torch.tensor(rates.mean() / rates[index], dtype=torch.float32)
            instances[index].fields["weight"] = TensorField(weight)
        for batch in super().get_batch_indices([instances[index] for index in drawn]):
            yield [drawn[place] for place in batch]

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        batches = round(self._rates(instances).sum()) / self.batch_size
        return math.floor(batches) if self.drop_last else math.ceil(batches)

    def _rates(self, instances: Sequence[Instance]) -> numpy.ndarray:
        """Each target's chance of being drawn. The chances add up to a whole number."""
        if not all("label" in each and "target_index" in each for each in instances):
            raise ConfigurationError("sampled_literals needs the reader metaphor_target")
        labels = numpy.array([int(each["label"].tensor) for each in instances])
        words = [lookup_key(e["tokens"][int(e["target_index"].tensor)].text) for e in instances]
        uses = Counter(words)
        metaphors = Counter(word for word, label in zip(words, labels, strict=True) if label)
        # A literal target's gradient is about the root of its word's share of metaphors.
        prior = max(labels.mean(), 1e-9)
        difficulty = numpy.sqrt([(metaphors[word] + prior) / (uses[word] + 1) for word in words])

        def rates(scale: float) -> numpy.ndarray:
            return numpy.where(labels, 1, numpy.clip(scale * difficulty, self._lowest_rate, 1))

        wanted = max(round(self._share * len(words)), math.ceil(rates(0).sum() + 1e-9))
        if wanted >= len(words):
            return numpy.ones(len(words))
        return rates(brentq(lambda scale: rates(scale).sum() - wanted, 0, 1 / difficulty.min()))


def _systematic_sample(rates: numpy.ndarray) -> list[int]:
    """Draw each index at its rate, and exactly as many indices as the rates add up to."""
    generator = bucket_batch_sampler.random  # The trainer seeds this one for each epoch.
    order = numpy.array(generator.sample(range(len(rates)), len(rates)))
    points = generator.random() + numpy.arange(round(rates.sum()))
    return order[rates[order].cumsum().searchsorted(points).clip(max=len(rates) - 1)].tolist()

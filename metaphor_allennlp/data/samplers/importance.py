"""A batch sampler that trains a per-target classifier mostly on the targets that are hard."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import lazy_groups_of
from allennlp.data import Instance
from allennlp.data.fields import TensorField
from allennlp.data.samplers import BatchSampler, bucket_batch_sampler
from scipy.optimize import brentq

from metaphor_allennlp.core.text.normalising import lookup_key
from metaphor_allennlp.data.samplers.by_pieces import BucketByPieces
from metaphor_allennlp.detection.engines.fast import build_cache
from metaphor_allennlp.detection.engines.head_decoding import LOGITS, sigmoid
from metaphor_allennlp.detection.engines.pieces import cut

_Words = tuple[str, ...]

_BLOCK = 512  # Sentences that the guide scores together.
# The guide's part in how hard a target is. The rest comes from its word's usual label, which
# better predicts the model's errors early in training.
_GUIDE_SHARE = 0.75
_FIXED_COST = 7  # In words: the special pieces, the POS and the word encoder's pass.


@BatchSampler.register("importance_sampled")
class ImportanceSampled(BucketByPieces):
    """Draws a `share` of the targets for each epoch: hard ones often, and easy ones seldom.

    A target is hard if its label differs from its word's usual one, or from the score of the
    `guide`, which is a shipped model or a file from `export-model`. None is drawn at less than
    `lowest_rate`. Each target that is drawn gets a `weight` in inverse proportion to its rate, so
    the expected gradient is that of the whole data, whatever the guide says.
    """

    def __init__(
        self,
        share: float = 0.25,
        lowest_rate: float = 0.02,
        guide: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not 0 < lowest_rate < share <= 1:
            raise ConfigurationError("importance_sampled needs 0 < lowest_rate < share <= 1")
        self._share, self._lowest_rate, self._guide = share, lowest_rate, guide
        self._guide_scores: dict[_Words, numpy.ndarray] = {}

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        rates = self._rates(instances)
        drawn, mean = _systematic_sample(rates), rates.mean()
        for index in drawn:
            weight = torch.tensor(mean / rates[index], dtype=torch.float32)
            instances[index].fields["weight"] = TensorField(weight)
        for batch in super().get_batch_indices([instances[index] for index in drawn]):
            yield [drawn[place] for place in batch]

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        batches = self._count(instances) / self.batch_size
        return math.floor(batches) if self.drop_last else math.ceil(batches)

    def _count(self, instances: Sequence[Instance]) -> int:
        return math.ceil(round(self._share * len(instances), 6))

    def _rates(self, instances: Sequence[Instance]) -> numpy.ndarray:
        """Each target's chance of being drawn. The chances add up to a whole number."""
        if not all("label" in each and "target_index" in each for each in instances):
            raise ConfigurationError("importance_sampled needs the reader metaphor_target")
        if (count := self._count(instances)) == len(instances):
            return numpy.ones(count)
        sentences = [tuple(each["metadata"]["words"]) for each in instances]
        places = [int(each["target_index"].tensor) for each in instances]
        labels = numpy.array([int(each["label"].tensor) for each in instances])
        targets = list(zip(sentences, places, strict=True))
        errors = abs(labels - _metaphor_shares([words[at] for words, at in targets], labels))
        if self._guide is not None:
            self._ask_guide(self._guide, sentences)
            scores = numpy.array([self._guide_scores[words][at] for words, at in targets])
            errors = (1 - _GUIDE_SHARE) * errors + _GUIDE_SHARE * abs(labels - scores)
        # For a given time, the variance is least if a rate goes as the root of the expected
        # squared gradient over the cost. The error stands in for the former.
        worth = numpy.sqrt(errors / [len(words) + _FIXED_COST for words in sentences])

        def rates(scale: float) -> numpy.ndarray:
            return numpy.clip(scale * worth, self._lowest_rate, 1)

        return rates(brentq(lambda scale: rates(scale).sum() - count, 0, 1 / worth.min()))

    def _ask_guide(self, guide: str, sentences: Sequence[_Words]) -> None:
        if not (new := sorted(set(sentences) - self._guide_scores.keys())):
            return
        if (engine := build_cache.packed_engine(guide)) is None:
            raise ConfigurationError(f"{guide}: cannot be a guide, since it needs torch to run")
        for block in lazy_groups_of(new, _BLOCK):
            scores = sigmoid(engine.outputs(block)[LOGITS][:, 0])
            self._guide_scores |= zip(block, cut(scores, block), strict=True)


def _metaphor_shares(words: Sequence[str], labels: numpy.ndarray) -> numpy.ndarray:
    """How often each word is a metaphor, smoothed so that it is never 0 or 1."""
    keys = list(map(lookup_key, words))
    uses = Counter(keys)
    metaphors = Counter(key for key, label in zip(keys, labels, strict=True) if label)
    prior = (labels.sum() + 1) / (len(labels) + 2)
    return numpy.array([(metaphors[key] + prior) / (uses[key] + 1) for key in keys])


def _systematic_sample(rates: numpy.ndarray) -> list[int]:
    """Draw each index at its rate, and exactly as many indices as the rates add up to."""
    generator = bucket_batch_sampler.random  # The trainer seeds this one for each epoch.
    order = numpy.array(generator.sample(range(len(rates)), len(rates)))
    points = generator.random() + numpy.arange(round(rates.sum()))
    return order[rates[order].cumsum().searchsorted(points).clip(max=len(rates) - 1)].tolist()

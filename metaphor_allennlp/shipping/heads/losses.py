"""The losses of a tagger's further heads: from the data's values, and from a teacher's."""

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from torch.nn.functional import logsigmoid

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.detection.engines.head_decoding import LOGITS
from metaphor_allennlp.detection.engines.pieces import stretches
from metaphor_allennlp.models.base import Metadata
from metaphor_allennlp.shipping.heads.fitting import ANY_WORD
from metaphor_allennlp.shipping.heads.word_values import Scheme, WordValue
from metaphor_allennlp.shipping.mixture import HeadRows

Outputs = dict[str, torch.Tensor]  # By head, a row for each word of some sentences.
Heads = Mapping[str, WordValue]


def check_data(heads: Heads, metadata: Metadata) -> None:
    """Refuse a source that is for no head, or that has no value for one of its heads."""
    has_values: dict[tuple[str, str], bool] = {}
    for given in map(_given, metadata):
        for name, (data, row) in given.items():
            if name not in heads:
                raise ConfigurationError(f"a source is for {name}, which is not in word_values")
            if not has_values.get((data, name)):
                has_values[data, name] = bool(heads[name].values_in(name, row))
    for data, name in (key for key, found in has_values.items() if not found):
        raise MetaphorError(f"{data}: has no values for the head {name}")


def _given(sentence: dict[str, Any]) -> dict[str, tuple[str, Sentence]]:
    return sentence.get("given", HeadRows()).rows


def from_data(heads: Heads, outputs: Outputs, metadata: Metadata) -> Iterator[torch.Tensor]:
    """Yield the weighted loss of each head for which the batch has values."""
    given = [
        {name: heads[name].values_in(name, row) for name, (_, row) in _given(each).items()}
        for each in metadata
    ]
    rows = list(stretches(each["words"] for each in metadata))
    for name, head in heads.items():
        placed, unplaced = [], []
        for row, values in zip(rows, given, strict=True):
            for index, value in values.get(name, {}).items():
                if index == ANY_WORD:
                    unplaced.append((range(row.start, row.stop), value))
                else:
                    placed.append((row.start + index, value))
        if unplaced:
            placed += _best_fitting(unplaced, head, outputs[name], _metaphoric(heads, outputs))
        if placed:
            places, wanted = zip(*placed, strict=True)
            yield head.weight * head.loss_of(places, wanted, rows)(outputs[name])


@torch.no_grad()
def _best_fitting(
    unplaced: list[tuple[range, str]], head: WordValue, outputs: torch.Tensor, logits: torch.Tensor
) -> list[tuple[int, str]]:
    """Place each value at the word of its sentence that is likeliest to be a metaphor with it."""
    places = [place for words, _ in unplaced for place in words]
    targets = head.targets([value for words, value in unplaced for _ in words]).to(outputs)
    fits = (logsigmoid(logits[places]) - head.losses(outputs[places], targets)).cpu()
    by_sentence = zip(unplaced, fits.split([len(words) for words, _ in unplaced]), strict=True)
    return [(words[int(fit.argmax())], value) for (words, value), fit in by_sentence]


def _metaphoric(heads: Heads, outputs: Outputs) -> torch.Tensor:
    """Each word's mean logit, over the schemes."""
    schemes = [name for name in outputs if name == LOGITS or isinstance(heads[name], Scheme)]
    return torch.cat([outputs[name] for name in schemes], 1).mean(1)


def from_teacher(heads: Heads, outputs: Outputs, taught: Outputs) -> Iterator[torch.Tensor]:
    """Yield each head's weighted loss against the teacher's outputs, unless the head is fitted."""
    chances = taught[LOGITS][:, 0].sigmoid()
    for name, head in heads.items():
        if name in taught and not head.fit:
            losses = head.losses(outputs[name], head.expected(taught[name]))
            weights = chances if head.of_metaphors else torch.ones_like(chances)
            yield head.weight * (losses * weights).sum() / weights.sum().clamp(min=1)

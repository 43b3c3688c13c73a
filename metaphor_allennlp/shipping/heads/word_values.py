"""Further heads of a sequence tagger. Each is a linear layer on the word's vector in context."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy
import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch.nn import functional

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.labels import domains
from metaphor_allennlp.core.labels.sentence import Sentence
from metaphor_allennlp.detection.engines import head_decoding
from metaphor_allennlp.detection.engines.head_decoding import Columns
from metaphor_allennlp.shipping.heads.fitting import ANY_WORD, HeadFit

Sentences = Sequence[Sequence[str]]


class WordValue(torch.nn.Module, Registrable):
    """A further head: a linear layer from (words, input_dim) vectors to one value for each word.

    It learns the data's values of its own name.

    `weight` is its part in the loss, and `languages` are those in which it was measured.

    A head that is `training_only` gives no column. One that is `of_metaphors` learns from a teacher
    only as far as the teacher takes each word for a metaphor. With `reads_basic_meaning`, that
    vector stands beside the one in context. With `fit`, the head is made anew after training.
    """

    reads_sentence = False  # Whether a word's value depends on the outputs for the other words.

    def __init__(
        self,
        input_dim: int,
        output_dim: int = 1,
        weight: float = 1.0,
        languages: list[str] | None = None,
        training_only: bool = False,
        of_metaphors: bool = False,
        reads_basic_meaning: bool = False,
        fit: HeadFit | None = None,
    ) -> None:
        super().__init__()
        self.linear = torch.nn.Linear(input_dim * (1 + reads_basic_meaning), output_dim)
        self.reads_basic_meaning, self.fit = reads_basic_meaning, fit
        torch.nn.init.zeros_(self.linear.weight)  # An untrained head does not disturb the encoder.
        self.weight, self.training_only, self.of_metaphors = weight, training_only, of_metaphors

    def inputs(self, contextual: torch.Tensor, basic: torch.Tensor) -> torch.Tensor:
        return torch.cat([contextual, basic], 1) if self.reads_basic_meaning else contextual

    def forward(self, contextual: torch.Tensor, basic: torch.Tensor) -> torch.Tensor:
        return self.linear(self.inputs(contextual, basic))

    def values_in(self, name: str, row: Sentence) -> dict[int, Any]:
        """Give what a row of data has for this head to learn, by the word's index."""
        return {t.index: t.value(name) for t in row.targets if t.value(name) is not None}

    def loss_of(
        self, places: Sequence[int], values: Sequence[Any], sentences: Sequence[slice]
    ) -> Callable[[torch.Tensor], torch.Tensor]:
        """Make the mean loss of the data's values, as a function of the outputs for all words.

        `places` are the rows that have the values, and `sentences` are each sentence's rows.
        """
        rows, targets = torch.tensor(places), self.targets(values)
        return lambda outputs: self.losses(outputs[rows], targets.to(outputs)).mean()

    def targets(self, values: Sequence[Any]) -> torch.Tensor:
        """The data's values, as an (n, output_dim) tensor."""
        return torch.tensor(list(map(float, values))).unsqueeze(1)

    def expected(self, outputs: torch.Tensor) -> torch.Tensor:
        """A teacher's outputs, in the form of `targets`."""
        return outputs

    def losses(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        """Give the (n,) losses of (n, output_dim) outputs and targets."""
        raise NotImplementedError

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        raise NotImplementedError


@WordValue.register("scheme")
class Scheme(WordValue):
    """Marks metaphors by the annotation scheme of another corpus."""

    def __init__(
        self, input_dim: int, threshold: float = 0.5, metaphor_weight: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(input_dim, **kwargs)
        self.threshold, self._metaphor_weight = threshold, metaphor_weight

    def values_in(self, name: str, row: Sentence) -> dict[int, Any]:
        return {target.index: target.label for target in row.targets if target.label is not None}

    def expected(self, outputs: torch.Tensor) -> torch.Tensor:
        """A teacher's scores hold its own weighting, which `losses` must not apply again."""
        return (outputs - numpy.log(self._metaphor_weight)).sigmoid()

    def losses(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        weight = outputs.new_full((), self._metaphor_weight)
        return functional.binary_cross_entropy_with_logits(
            outputs, targets, reduction="none", pos_weight=weight
        )[:, 0]

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        return head_decoding.scheme(name, outputs)


@WordValue.register("rating")
class Rating(WordValue):
    """Predicts a number from `low` to `high`, such as novelty."""

    def __init__(self, input_dim: int, low: float, high: float, **kwargs: Any) -> None:
        super().__init__(input_dim, **kwargs)
        self._ends = low, high

    def losses(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return (outputs - targets)[:, 0].square()

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        return head_decoding.rating(name, outputs, *self._ends)


@WordValue.register("chance")
class Chance(WordValue):
    """Predicts the probability of something that the data gives as 1 or 0, such as salience."""

    def expected(self, outputs: torch.Tensor) -> torch.Tensor:
        return outputs.sigmoid()

    def losses(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return functional.binary_cross_entropy_with_logits(outputs, targets, reduction="none")[:, 0]

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        return head_decoding.chance(name, outputs)


@WordValue.register("span")
class Span(Chance):
    """Finds stretches, such as expressions, by whether each word goes with the one before."""

    def values_in(self, name: str, row: Sentence) -> dict[int, Any]:
        spans = super().values_in(name, row).values()
        places = range(len(row.words)) if spans else ()
        return {place: any(place in each[1:] for each in spans) for place in places}

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        return head_decoding.span(name, outputs)


@WordValue.register("classes")
class Classes(WordValue):
    """Chooses one of the `labels`, or none if that is less likely than `sure`.

    Where the data gives a word several labels, each counts half as much as the one before it.
    """

    def __init__(
        self, input_dim: int, labels: list[str] | None = None, sure: float = 0.0, **kwargs: Any
    ) -> None:
        if not labels:
            raise ConfigurationError("a head of classes needs its labels")
        super().__init__(input_dim, len(labels), **kwargs)
        self.labels, self._sure = labels, sure
        self._numbers = {label: number for number, label in enumerate(labels)}

    def targets(self, values: Sequence[Any]) -> torch.Tensor:
        shares = numpy.zeros((len(values), len(self.labels)), numpy.float32)
        for row, value in zip(shares, values, strict=True):
            for rank, label in enumerate(value if isinstance(value, tuple) else [str(value)]):
                if label not in self._numbers:
                    raise MetaphorError(f"the data has {label!r}, which is not among {self.labels}")
                row[self._numbers[label]] += 0.5**rank
        return torch.from_numpy(shares / shares.sum(1, keepdims=True))

    def expected(self, outputs: torch.Tensor) -> torch.Tensor:
        return outputs.softmax(1)

    def losses(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return functional.cross_entropy(outputs, targets, reduction="none")

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        return head_decoding.classes(name, outputs, self.labels, self._sure)


@WordValue.register("domain")
class Domain(Classes):
    """Chooses a source domain with its family, or none if that is less likely than `sure`.

    It chooses among the first `count` domains of `domains.csv`, which by default are LCC's. With a
    `lexicon_weight`, the source lexicon is evidence of that strength, in logits. Without one, the
    lexicon decides for the words that it lists.
    """

    def __init__(
        self,
        input_dim: int,
        count: int = domains.LCC_COUNT,
        lexicon_weight: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(input_dim, labels=list(domains.families())[:count], **kwargs)
        self._lexicon_weight = lexicon_weight

    def values_in(self, name: str, row: Sentence) -> dict[int, Any]:
        return super().values_in(name, row) or ({ANY_WORD: row.domain} if row.domain else {})

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        return head_decoding.domain(name, outputs, sentences, self._sure, self._lexicon_weight)


@WordValue.register("pointer")
class Pointer(WordValue):
    """Points at another word of the sentence, such as the topic, or at none.

    A pair's score is the first word's query times the second's key, each `size` wide, plus the
    first's score for that distance. A word that points at itself has no value.
    """

    reads_sentence = True

    def __init__(self, input_dim: int, size: int = 32, **kwargs: Any) -> None:
        super().__init__(input_dim, head_decoding.DISTANCE_COUNT + 2 * size, **kwargs)
        torch.nn.init.normal_(self.linear.weight[-size:], std=0.01)  # All zeros would stay so.

    def loss_of(
        self, places: Sequence[int], values: Sequence[range], sentences: Sequence[slice]
    ) -> Callable[[torch.Tensor], torch.Tensor]:
        """Make the loss of pointing at the last word of each value, which is a range of words."""
        rows = torch.tensor(places)
        bounds = torch.tensor([(each.start, each.stop) for each in sentences])
        starts, stops = bounds[torch.bucketize(rows, bounds[:, 1].contiguous(), right=True)].T
        width, own = int((stops - starts).max()), rows - starts
        others = starts[:, None] + torch.arange(width)
        outside = others >= stops[:, None]
        others = others.masked_fill(outside, 0)
        distances = torch.from_numpy(head_decoding.distance_classes(width)).long()[own]
        wanted = [each[-1] if each else at for each, at in zip(values, own.tolist(), strict=True)]
        targets = torch.tensor(wanted)

        def loss(outputs: torch.Tensor) -> torch.Tensor:
            device, count = outputs.device, head_decoding.DISTANCE_COUNT
            queries, keys = outputs[:, count:].chunk(2, 1)
            keys = functional.embedding(others.to(device), keys)
            scores = (keys * queries[rows, None]).sum(2)
            scores = scores + outputs[rows, :count].gather(1, distances.to(device))
            scores = scores.masked_fill(outside.to(device), -torch.inf)
            return functional.cross_entropy(scores, targets.to(device))

        return loss

    def losses(self, outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        """The squared error against a teacher's outputs, scaled down to match the other losses."""
        return (outputs - targets).square().mean(1) / 10

    def columns(self, name: str, outputs: numpy.ndarray, sentences: Sentences = ()) -> Columns:
        return head_decoding.pointer(name, outputs, sentences)

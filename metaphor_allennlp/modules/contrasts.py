"""Contrast functions: the ways in which a word in its sentence may look out of place.

Each takes three (n, input_dim) tensors: the sentence, the word in that sentence, and the word's
basic meaning.
"""

from typing import Any, NamedTuple

import torch
from allennlp.common import FromParams, Lazy, Registrable
from allennlp.common.checks import ConfigurationError
from allennlp.nn import Activation

from metaphor_allennlp.modules.projection import Projection


class Meanings(NamedTuple):
    """The three (n, input_dim) tensors that a contrast compares, with a row for each word."""

    sentence: torch.Tensor
    contextual: torch.Tensor
    basic: torch.Tensor


class Contrast(torch.nn.Module, Registrable):
    """Compares a word with its sentence or its basic meaning, through one linear layer.

    A subclass's `features` lists any number of tensors, each with a row for each of n words.
    """

    uses_basic_meaning = True

    def __init__(self, input_dim: int, output_dim: int) -> None:
        super().__init__()
        self.linear = torch.nn.LazyLinear(output_dim)

    def features(
        self, sentence: torch.Tensor, contextual: torch.Tensor, basic: torch.Tensor
    ) -> list[torch.Tensor]:
        raise NotImplementedError

    def forward(self, dropped: Meanings, whole: Meanings) -> torch.Tensor:
        """Take the vectors after dropout and before it, and return (n, output_dim)."""
        return self.linear(torch.cat(self.features(*dropped), -1))


@Contrast.register("spv")
class SelectionalPreferenceViolation(Contrast):
    """Sets the word's vector in context beside its sentence's vector (MelBERT's SPV)."""

    uses_basic_meaning = False

    def features(
        self, sentence: torch.Tensor, contextual: torch.Tensor, basic: torch.Tensor
    ) -> list[torch.Tensor]:
        return [sentence, contextual]


@Contrast.register("mip")
class MetaphorIdentificationProcedure(Contrast):
    """Sets the word's basic meaning beside its meaning in context (MelBERT's MIP)."""

    def features(
        self, sentence: torch.Tensor, contextual: torch.Tensor, basic: torch.Tensor
    ) -> list[torch.Tensor]:
        return [basic, contextual]


@Contrast.register("mip_sm")
class SensorimotorMip(Contrast):
    """Adds to MIP the 11 sensorimotor values of each meaning (EmbodiedBERT's MIP_SM).

    `projection` is the regressors that give those values.
    """

    def __init__(self, input_dim: int, output_dim: int, projection: Lazy[Projection]) -> None:
        super().__init__(input_dim, output_dim)
        self.projection = projection.construct(input_dim=input_dim)

    def forward(self, dropped: Meanings, whole: Meanings) -> torch.Tensor:
        """The regressors read the vectors before dropout, whose noise would drown their values."""
        basic, contextual = self.projection(whole.basic), self.projection(whole.contextual)
        return self.linear(torch.cat([basic, dropped.basic, contextual, dropped.contextual], -1))


class _Compared(Contrast):
    """Sets two vectors beside their absolute difference and their product, as MisNet does."""

    def features(
        self, sentence: torch.Tensor, contextual: torch.Tensor, basic: torch.Tensor
    ) -> list[torch.Tensor]:
        other = basic if self.uses_basic_meaning else sentence
        return [other, contextual, (other - contextual).abs(), other * contextual]


@Contrast.register("spv_compared")
class ComparedWithSentence(_Compared):
    """Compares the word with its sentence: both vectors, their difference and their product."""

    uses_basic_meaning = False


@Contrast.register("mip_compared")
class ComparedWithBasicMeaning(_Compared):
    """Compares the word with its basic meaning: both vectors, their difference and product."""

    uses_basic_meaning = True


class ContrastHead(torch.nn.Module, FromParams):
    """Joins the outputs of the `contrasts`, each `hidden_dim` wide, into a metaphor's logit.

    `two_way` has one output a class, as the authors' code does. The softmax of two outputs is the
    sigmoid of their difference, so that difference is the logit.
    """

    def __init__(
        self,
        input_dim: int,
        contrasts: list[Lazy[Contrast]],
        hidden_dim: int | None = None,
        activation: Activation | None = None,
        dropout: float = 0.0,
        two_way: bool = False,
    ) -> None:
        super().__init__()
        if not contrasts:
            raise ConfigurationError("contrasts must list at least one contrast")
        widths = {"input_dim": input_dim, "output_dim": hidden_dim or input_dim}
        built = [contrast.construct(**widths) for contrast in contrasts]
        blank = Meanings(*torch.zeros(3, 2, input_dim))
        for contrast in built:  # Its linear layer takes its width from this first call.
            contrast(blank, blank)
        self.uses_basic_meaning = any(contrast.uses_basic_meaning for contrast in built)
        self.contrasts: Any = torch.nn.ModuleList(built)
        self.activation = activation or torch.nn.Identity()
        self.dropout = torch.nn.Dropout(dropout)
        self.output = torch.nn.Linear(sum(c.linear.out_features for c in built), 1 + two_way)

    def forward(
        self, sentence: torch.Tensor, contextual: torch.Tensor, basic: torch.Tensor
    ) -> torch.Tensor:
        """Three (n, input_dim) tensors to (n,) logits."""
        whole = Meanings(sentence, contextual, basic)
        dropped = Meanings(*map(self.dropout, whole))
        joined = torch.cat([contrast(dropped, whole) for contrast in self.contrasts], -1)
        with torch.autocast(joined.device.type, enabled=False):  # Scores keep their precision.
            outputs = self.output(self.dropout(self.activation(joined.float())))
        return outputs[:, 1] - outputs[:, 0] if outputs.size(1) == 2 else outputs[:, 0]

    @torch.no_grad()
    def explain(self, contextual: torch.Tensor, basic: torch.Tensor) -> dict[str, torch.Tensor]:
        """(n, 11) sensorimotor values to put in a prediction, by key."""
        meanings = {"basic": basic, "contextual": contextual}
        return {key: found for key, vectors in meanings.items() for found in self.values(vectors)}

    def values(self, vectors: torch.Tensor) -> list[torch.Tensor]:
        """Holds the (n, 11) sensorimotor values, if a contrast has them."""
        having = [contrast for contrast in self.contrasts if isinstance(contrast, SensorimotorMip)]
        return [contrast.projection(vectors) for contrast in having[:1]]

"""allennlp-models' `crf_tagger`, with this package's scores and predictions."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors
from allennlp.models import Model
from allennlp_models.tagging.models.crf_tagger import CrfTagger
from torch.nn.utils.rnn import pad_sequence

from metaphor_allennlp.models.base import KeepsScores, Metadata, by_word
from metaphor_allennlp.models.metric import MetaphorScores


@Model.register("metaphor_crf_tagger")
class MetaphorCrfTagger(CrfTagger, KeepsScores):
    """Tags every word with allennlp-models' `crf_tagger`, whose arguments it takes.

    Only annotated words are evaluated, and a word's score is its marginal probability.
    """

    default_predictor = "metaphor_tagger"

    def __init__(self, **kwargs: Any) -> None:
        kwargs["vocab"].add_tokens_to_namespace(["literal", "metaphor"], "labels")
        super().__init__(**kwargs)
        self._scores = MetaphorScores()

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        tags: torch.Tensor | None = None,
        annotated: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        stock = super().forward(tokens)
        logits, mask = stock["logits"], stock["mask"]
        paths = [torch.tensor(path, device=logits.device) for path in stock["tags"]]
        predicted = pad_sequence(paths, batch_first=True)
        output = {"tags": predicted, "scores": self._marginals(logits, mask), "metadata": metadata}
        if tags is not None:
            output["loss"] = -self.crf(logits, tags, mask) / mask.sum()
            self._scores(predicted, tags, annotated)
        return output

    @torch.enable_grad()
    def _marginals(self, logits: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """The gradient of the log partition function is the probability of each tag."""
        logits = logits.detach().requires_grad_()
        partition = self.crf._input_likelihood(logits, self.crf.transitions, mask).sum()
        return torch.autograd.grad(partition, logits)[0][..., 1].clamp(0, 1)

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._scores.get_metric(reset)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        return by_word(output_dict)

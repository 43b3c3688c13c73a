"""Lets one of AllenNLP's own taggers train on our reader, with our scores and predictions."""

import inspect
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.nn.util import get_text_field_mask

from metaphor_allennlp.models.base import Metadata, Tagger


@Model.register("metaphor_stock_tagger")
class StockTagger(Tagger):
    """Scores every word with a `tagger`, such as `simple_tagger`, that gives two `logits` a word.

    `allennlp train` puts such a model into this one by itself.
    """

    def __init__(self, vocab: Vocabulary, tagger: Lazy[Model], **kwargs: Any) -> None:
        vocab.add_tokens_to_namespace(["literal", "metaphor"], "labels")
        super().__init__(vocab, **kwargs)
        self.tagger = tagger.construct(vocab=vocab)

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        tags: torch.Tensor | None = None,
        annotated: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """Tag a batch. `tags`, `annotated` and the output's `scores` are (batch, words)."""
        literal, metaphor = self.tagger(tokens)["logits"].unbind(-1)
        mask = get_text_field_mask(tokens)
        return self._output(metaphor - literal, mask, metadata, tags, annotated)


def with_our_scores(config: dict[str, Any]) -> dict[str, Any]:
    """Adapt a config that pairs our sequence reader with a tagger that does not know it."""
    model, reader = config.get("model"), config.get("dataset_reader")
    if not (isinstance(model, dict) and isinstance(reader, dict)):
        return config
    if reader.get("type") != "metaphor_sequence" or model.get("type") not in Model.list_available():
        return config
    if model["type"] == "crf_tagger":
        return config | {"model": model | {"type": "metaphor_crf_tagger"}}
    arguments = inspect.signature(Model.resolve_class_name(model["type"])[0].forward).parameters
    if "tags" not in arguments or "annotated" in arguments:
        return config
    return config | {"model": {"type": "metaphor_stock_tagger", "tagger": model}}

"""EmbodiedBERT's contrasts for every word, from one encoder pass a sentence."""

from collections.abc import Iterable
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model

from metaphor_allennlp.models.base import Metadata, Tagger
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.basic_meaning import BasicMeaning
from metaphor_allennlp.modules.contrasts import ContrastHead
from metaphor_allennlp.modules.sensorimotor import by_dimension
from metaphor_allennlp.modules.tuned_encoder import TunedEncoder


@Model.register("contrast_tagger")
class ContrastTagger(Tagger):
    """No word is marked as the target, so all share the pass. Takes the `word_pieces` indexer,
    named `pieces`."""

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: TunedEncoder,
        basic_meaning: BasicMeaning,
        head: Lazy[ContrastHead],
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.encoder = encoder
        self.basic_meaning = basic_meaning
        self.head = head.construct(input_dim=encoder.get_output_dim())

    def study(self, batches: Iterable[dict[str, Any]]) -> None:
        """The `resumable` trainer calls this with the training data, before the first step."""
        self.basic_meaning.study(
            (_words(b["metadata"]), _literal(b["tokens"], b["tags"], b["annotated"]))
            for b in batches
        )

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        tags: torch.Tensor | None = None,
        annotated: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """`tags` and `annotated` are (batch, words), as are the `scores` and `tags` returned."""
        counts = tokens["pieces"]["piece_counts"]
        mask = counts > 0
        encoded = self.encoder(pieces.unpadded(tokens["pieces"]["piece_ids"], counts))
        contextual, sentence = (pieces.mean_of_pieces(torch.cat(e), counts[mask]) for e in encoded)
        basic = torch.zeros_like(contextual)
        if self.head.uses_basic_meaning:
            literal = None
            if self.training and tags is not None and annotated is not None:
                literal = _literal(tokens, tags, annotated)
            basic = self.basic_meaning(_words(metadata), literal)
        with self.encoder.autocast():
            flat_logits = self.head(sentence, contextual, basic)
        logits = flat_logits.new_zeros(mask.shape).masked_scatter(mask, flat_logits)
        lengths = mask.sum(1).tolist()
        return self._output(logits, mask, metadata, tags, annotated) | {
            "contextual_vectors": contextual.detach().split(lengths),
            "basic_vectors": basic.split(lengths),
        }

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        readable = super().make_output_human_readable(output_dict)
        contextual, basic = (
            torch.cat(output_dict[f"{k}_vectors"]) for k in ("contextual", "basic")
        )
        lengths = [len(words) for words in readable["words"]]
        for key, values in self.head.explain(contextual, basic).items():
            readable[key] = [by_dimension(sentence) for sentence in values.split(lengths)]
        return readable


def _words(metadata: Metadata) -> list[list[str]]:
    return [sentence["words"] for sentence in metadata]


def _literal(tokens: TextFieldTensors, tags: torch.Tensor, annotated: torch.Tensor) -> torch.Tensor:
    return (annotated & (tags == 0))[tokens["pieces"]["piece_counts"] > 0]

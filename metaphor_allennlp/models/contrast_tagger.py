"""EmbodiedBERT's contrasts for every word, from one encoder pass a sentence."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from allennlp.common import Lazy
from allennlp.data import DataLoader, TextFieldTensors, Vocabulary
from allennlp.modules import TextFieldEmbedder

from metaphor_allennlp.core.lexicons.norms import by_dimension
from metaphor_allennlp.detection.engines.pieces import cut
from metaphor_allennlp.models.base import Metadata, ReadsTrainingData, Tagger
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.basic_meaning import BasicMeaning
from metaphor_allennlp.modules.contrasts import ContrastHead, Meanings
from metaphor_allennlp.modules.tuned_encoder import TunedEncoder


class Reading(NamedTuple):
    """What the tagger makes of a batch. Each tensor has a row for each real word, in order."""

    meanings: Meanings
    logits: torch.Tensor
    contextual: torch.Tensor  # The vectors from which a prediction's sensorimotor values are read.
    basic: torch.Tensor


class ContrastTagger(Tagger, ReadsTrainingData):
    """Scores every word of a sentence, by contrasting it with the sentence and its basic meaning.

    `encoder` reads the sentence, through the `word_pieces` indexer named `pieces`. `basic_meaning`
    gives each word's vector out of context, and `head` turns the contrasts into a logit.
    `word_features` embeds the other indexers, and a linear map of that is added to the basic
    meaning. The name `contrast_tagger` builds a subclass, which can have further heads.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: TunedEncoder,
        basic_meaning: BasicMeaning,
        head: Lazy[ContrastHead],
        word_features: TextFieldEmbedder | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.encoder = encoder
        self.basic_meaning = basic_meaning
        width = encoder.get_output_dim()
        self.head = head.construct(input_dim=width)
        self.word_features = word_features
        if word_features is not None:
            self.feature_map = torch.nn.Linear(word_features.get_output_dim(), width, bias=False)
        self._needs_basic_meaning = self.head.uses_basic_meaning
        self._described_layer: int | None = None  # Without one, the last layer is described.

    def read_training_data(self, loader: DataLoader) -> None:
        self.basic_meaning.read_training_data(
            (words_of(b["metadata"]), _literal(b["tokens"], b["tags"], b["annotated"]))
            for b in loader
        )

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        tags: torch.Tensor | None = None,
        annotated: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """Tag a batch. `tags`, `annotated` and the output's `scores` are (batch, words)."""
        counts = tokens["pieces"]["piece_counts"]
        mask = counts > 0
        ids = pieces.unpadded(tokens["pieces"]["piece_ids"], counts)
        layer = None if self.training else self._described_layer
        sentence, contextual, *middle = self._encode(ids, counts[mask], layer)
        basic = torch.zeros_like(contextual)
        if self._needs_basic_meaning:
            literal = None
            if self.training and tags is not None and annotated is not None:
                literal = _literal(tokens, tags, annotated)
            basic = self.basic_meaning(words_of(metadata), literal)
        meanings = Meanings(sentence, contextual, basic)
        if self.word_features is not None:
            others = {name: tensors for name, tensors in tokens.items() if name != "pieces"}
            added = self.feature_map(self.word_features(others)[mask])
            meanings = meanings._replace(basic=basic + added)
        reading = Reading(meanings, self._logits(meanings), (middle or [contextual])[0], basic)
        padded = contextual.new_zeros(mask.shape).masked_scatter(mask, reading.logits)
        output = self._output(padded, mask, metadata, tags, annotated)
        return self._completed(output, reading, None if annotated is None else annotated[mask])

    def _encode(
        self, ids: list[list[int]], counts: torch.Tensor, layer: int | None = None
    ) -> tuple[torch.Tensor, ...]:
        """Give each word its sentence's vector, its own, and its own at any `layer`."""
        encoded = self.encoder(ids, also_layer=layer)
        own, whole = (pieces.mean_of_pieces(torch.cat(each), counts) for each in encoded)
        width = self.encoder.get_output_dim()
        return whole[:, :width], *own.split(width, 1)

    def _logits(self, meanings: Meanings) -> torch.Tensor:
        with self.encoder.autocast():
            return self.head(*meanings)

    def _completed(
        self, output: dict[str, Any], reading: Reading, annotated: torch.Tensor | None
    ) -> dict[str, Any]:
        """Add to the output what `make_output_human_readable` needs."""
        kept = {"contextual_vectors": reading.contextual, "basic_vectors": reading.basic}
        return output | by_sentence(kept, output["metadata"])

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        readable = super().make_output_human_readable(output_dict)
        columns = self._columns(output_dict, readable["words"])
        return readable | {key: cut(each, readable["words"]) for key, each in columns.items()}

    def _columns(self, output: dict[str, Any], words: Sequence[Sequence[str]]) -> dict[str, Any]:
        """Give each further value of a prediction, as one list for all the batch's words."""
        vectors = (torch.cat(output[f"{k}_vectors"]) for k in ("contextual", "basic"))
        return {key: by_dimension(each.tolist()) for key, each in self._explained(*vectors).items()}

    def _explained(self, contextual: torch.Tensor, basic: torch.Tensor) -> dict[str, Any]:
        return self.head.explain(contextual, basic)


def words_of(metadata: Metadata) -> list[list[str]]:
    return [sentence["words"] for sentence in metadata]


def by_sentence(tensors: dict[str, torch.Tensor], metadata: Metadata) -> dict[str, Any]:
    lengths = list(map(len, words_of(metadata)))
    return {key: each.detach().split(lengths) for key, each in tensors.items()}


def _literal(tokens: TextFieldTensors, tags: torch.Tensor, annotated: torch.Tensor) -> torch.Tensor:
    return (annotated & (tags == 0))[tokens["pieces"]["piece_counts"] > 0]

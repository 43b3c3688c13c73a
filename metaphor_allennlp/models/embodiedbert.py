"""MelBERT and EmbodiedBERT: one encoder pass for each target word."""

from typing import Any, Self

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder

from metaphor_allennlp.core.errors import MetaphorError
from metaphor_allennlp.core.lexicons.norms import by_dimension
from metaphor_allennlp.data import hub
from metaphor_allennlp.data.token_indexers.pieces import word_pieces
from metaphor_allennlp.models.base import Classifier, Metadata
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.contrasts import ContrastHead
from metaphor_allennlp.modules.tuned_encoder import TunedEncoder

_OTHER, _TARGET, _LOCAL, _POS = range(4)
_WORDS_REMEMBERED = 20_000


@Model.register("contrast_classifier")
class EmbodiedBert(Classifier):
    """Judges one target word as EmbodiedBERT does, or as MelBERT with the contrast `mip`.

    One `encoder` reads the sentence with the target and its POS marked, and a second reads the
    target alone. `head` contrasts their vectors.

    With `shared_encoder`, one encoder does both. Takes the `word_pieces` indexer, named `pieces`.

    `word_features` embeds the other indexers, and a linear map of that is added to the target's
    basic meaning.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[TunedEncoder],
        head: Lazy[ContrastHead],
        shared_encoder: bool = False,
        word_features: TextFieldEmbedder | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.sentence_encoder = encoder.construct()
        width = self.sentence_encoder.get_output_dim()
        self.head = head.construct(input_dim=width)
        separate = self.head.uses_basic_meaning and not shared_encoder
        self.word_encoder = encoder.construct() if separate else None
        self.marks = torch.nn.Embedding(4, width, padding_idx=_OTHER)
        torch.nn.init.normal_(self.marks.weight[1:].data, std=0.02)
        self.word_features = word_features
        if word_features is not None:
            if not self.head.uses_basic_meaning:
                raise ConfigurationError("word_features need a contrast with the basic meaning")
            self.feature_map = torch.nn.Linear(word_features.get_output_dim(), width, bias=False)
        self._basic_vectors: dict[tuple[int, ...], torch.Tensor] = {}
        self.register_load_state_dict_post_hook(_forget_basic_vectors)

    def train(self, mode: bool = True) -> Self:
        _forget_basic_vectors(self)
        return super().train(mode)

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        target_index: torch.Tensor,
        label: torch.Tensor | None = None,
        weight: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """Judge a batch. `target_index`, `label`, `weight` and the `score` out are (batch,)."""
        indexed = tokens["pieces"]
        sentences = pieces.unpadded(indexed["piece_ids"], indexed["piece_counts"])
        starts = torch.nn.functional.pad(indexed["piece_counts"].cumsum(1), (1, 0)).tolist()
        rows = zip(sentences, starts, target_index.tolist(), metadata, strict=True)
        ids, marks, targets = zip(*(self._marked_input(*row) for row in rows), strict=True)

        flat_marks = torch.tensor([mark for row in marks for mark in row]).to(target_index.device)
        added = self.marks(flat_marks).split([len(row) for row in marks])
        vectors, wholes = self.sentence_encoder(list(ids), list(added), read=list(targets))
        sentence = torch.stack([whole[0] for whole in wholes])
        contextual = torch.stack([v[t].mean(0) for v, t in zip(vectors, targets, strict=True)])
        basic = self._basic([tuple(row[t]) for row, t in zip(ids, targets, strict=True)])
        enriched = basic
        if self.word_features is not None:
            features = self.word_features({k: v for k, v in tokens.items() if k != "pieces"})
            enriched = basic + self.feature_map(features[range(len(features)), target_index])
        with self.sentence_encoder.autocast():
            logits = self.head(sentence, contextual, enriched)
        meanings = {"contextual_vector": contextual.detach(), "basic_vector": basic.detach()}
        return self._output(logits, target_index, metadata, label, weight) | meanings

    def _marked_input(
        self, ids: list[int], starts: list[int], index: int, metadata: dict[str, Any]
    ) -> tuple[list[int], list[int], slice]:
        """The pieces of `sentence </s> POS`, the mark of each, and where the target is.

        `starts` is the first piece of each word. A long sentence is cut to the window around the
        target.
        """
        name = self.sentence_encoder.model_name
        pos = word_pieces(name, [metadata["pos"]])[0] if metadata["pos"] else []
        suffix = [hub.load_tokenizer(name).sep_token_id, *pos] if pos else []
        marks = [_OTHER] * len(ids)
        for (first, end), mark in (
            (metadata["local_context"], _LOCAL),
            ((index, index + 1), _TARGET),
        ):
            marks[starts[first] : starts[end]] = [mark] * (starts[end] - starts[first])

        size = self.sentence_encoder.window - len(suffix)
        begin, end = starts[index], starts[index + 1]
        if end - begin > size:
            raise MetaphorError(
                f"the target {metadata['words'][index][:30]!r} and its POS have more pieces than "
                f"the {self.sentence_encoder.window} that the encoder reads"
            )
        left = max(0, min(begin - (size - (end - begin)) // 2, len(ids) - size))
        kept = slice(left, left + size)
        return (
            ids[kept] + suffix,
            marks[kept] + [_POS] * len(suffix),
            slice(begin - left, end - left),
        )

    def _basic(self, words: list[tuple[int, ...]]) -> torch.Tensor:
        """Encode each word alone. Outside training, a word's vector is kept for later batches."""
        if not self.head.uses_basic_meaning:
            return self.marks.weight.new_zeros(len(words), self.marks.embedding_dim)
        if len(self._basic_vectors) > _WORDS_REMEMBERED:
            _forget_basic_vectors(self)
        known = {} if self.training or torch.is_grad_enabled() else self._basic_vectors
        if new := [word for word in dict.fromkeys(words) if word not in known]:
            encoder = self.word_encoder or self.sentence_encoder
            vectors, _ = encoder(list(map(list, new)), read=[slice(0, len(w)) for w in new])
            known |= zip(new, (each.mean(0) for each in vectors), strict=True)
        return torch.stack([known[word].to(self.marks.weight.device) for word in words])

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        explained = self.head.explain(output_dict["contextual_vector"], output_dict["basic_vector"])
        named = {key: by_dimension(values.tolist()) for key, values in explained.items()}
        return super().make_output_human_readable(output_dict) | named


def _forget_basic_vectors(model: EmbodiedBert, *_: Any) -> None:
    model._basic_vectors = {}

"""MelBERT and EmbodiedBERT: one encoder pass for each target word."""

from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder

from metaphor_allennlp import hub
from metaphor_allennlp.common.errors import MetaphorError
from metaphor_allennlp.data.indexers import word_pieces
from metaphor_allennlp.engines import model_files
from metaphor_allennlp.lexicons.norms import by_dimension
from metaphor_allennlp.models.base import Classifier, Metadata
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.contrasts import ContrastHead
from metaphor_allennlp.modules.tuned_encoder import TunedEncoder

_OTHER, _TARGET, _LOCAL, _POS = range(4)


@Model.register("contrast_classifier")
class ContrastClassifier(Classifier):
    """One encoder reads the sentence and the target's POS; a second reads the target alone.

    With `shared_encoder`, one encoder does both. Takes the `word_pieces` indexer, named `pieces`.

    `pretrained_file` is the run folder of a sequence tagger with the same head. The sentence
    encoder and the head start from its weights, and the marks from nothing.

    `word_features` embeds the other indexers, and a linear map of that is added to the target's
    basic meaning.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: Lazy[TunedEncoder],
        head: Lazy[ContrastHead],
        shared_encoder: bool = False,
        pretrained_file: str | None = None,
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
        if pretrained_file is not None:
            self._start_from(pretrained_file)

    def _start_from(self, run: str) -> None:
        if (weights := model_files.loose_weights(run)) is None:
            raise ConfigurationError(f"{run}: is not a run folder; train the sequence tagger first")
        state = torch.load(weights, "cpu", weights_only=True)
        fitting = {
            name.replace("encoder.", "sentence_encoder.", 1): tensor
            for name, tensor in state.items()
            if name.startswith(("encoder.", "head."))
        }
        own = self.state_dict()
        if not fitting or any(k not in own or own[k].shape != t.shape for k, t in fitting.items()):
            raise ConfigurationError(f"the weights of {run} do not fit this model")
        self.load_state_dict(fitting, strict=False)
        torch.nn.init.zeros_(self.marks.weight)

    def forward(
        self,
        tokens: TextFieldTensors,
        metadata: Metadata,
        target_index: torch.Tensor,
        label: torch.Tensor | None = None,
        weight: torch.Tensor | None = None,
    ) -> dict[str, Any]:
        """`target_index`, `label` and `weight` are (batch,), as are the `score` and `label` out."""
        indexed = tokens["pieces"]
        sentences = pieces.unpadded(indexed["piece_ids"], indexed["piece_counts"])
        starts = torch.nn.functional.pad(indexed["piece_counts"].cumsum(1), (1, 0)).tolist()
        rows = zip(sentences, starts, target_index.tolist(), metadata, strict=True)
        ids, marks, targets = zip(*(self._marked_input(*row) for row in rows), strict=True)

        flat_marks = torch.tensor([mark for row in marks for mark in row]).to(target_index.device)
        added = self.marks(flat_marks).split([len(row) for row in marks])
        vectors, wholes = self.sentence_encoder(list(ids), list(added))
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
        if not self.head.uses_basic_meaning:
            return self.marks.weight.new_zeros(len(words), self.marks.embedding_dim)
        distinct = list(dict.fromkeys(words))
        vectors, _ = (self.word_encoder or self.sentence_encoder)([list(w) for w in distinct])
        means = dict(zip(distinct, (each.mean(0) for each in vectors), strict=True))
        return torch.stack([means[word] for word in words])

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        explained = self.head.explain(output_dict["contextual_vector"], output_dict["basic_vector"])
        named = {key: by_dimension(values.tolist()) for key, values in explained.items()}
        return super().make_output_human_readable(output_dict) | named

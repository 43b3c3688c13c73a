"""EmbodiedBERT's contrasts for every word, from one encoder pass a sentence."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import DataLoader, TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from torch.nn.functional import binary_cross_entropy_with_logits

from metaphor_allennlp.data.indexers import word_pieces
from metaphor_allennlp.engines import packed
from metaphor_allennlp.engines.head_decoding import LOGITS, described
from metaphor_allennlp.engines.pieces import cut
from metaphor_allennlp.lexicons.norms import by_dimension
from metaphor_allennlp.models import value_losses
from metaphor_allennlp.models.base import Metadata, ReadsTrainingData, Tagger
from metaphor_allennlp.models.teacher import Teacher, state_of
from metaphor_allennlp.models.value_losses import Outputs
from metaphor_allennlp.modules import pieces
from metaphor_allennlp.modules.basic_meaning import BasicMeaning
from metaphor_allennlp.modules.contrasts import ContrastHead
from metaphor_allennlp.modules.head_fit import Encode
from metaphor_allennlp.modules.sensorimotor_probe import SensorimotorProbe
from metaphor_allennlp.modules.tuned_encoder import TunedEncoder
from metaphor_allennlp.modules.value_heads import WordValue

Sentences = Sequence[Sequence[str]]

_OPTIONAL = ("word_values.", "description.")  # Weights that a `pretrained_file` may lack, or add.


@Model.register("contrast_tagger")
class ContrastTagger(Tagger, ReadsTrainingData):
    """The sequence tagger: it scores every word of a sentence in one encoder pass. Takes the
    `word_pieces` indexer, named `pieces`.

    Training starts from `pretrained_file`, if given: `base`, or a file from `export-model`. With
    `shape_from_file`, `allennlp train` first gives the config that file's parts and sizes.
    `word_features` embeds the other indexers, and a linear map of that is added to each word's
    basic meaning. `word_values` are further heads, by the names of their columns. `scheme` names
    the labels' annotation scheme, and `languages` are those that the model is for.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: TunedEncoder,
        basic_meaning: BasicMeaning,
        head: Lazy[ContrastHead],
        pretrained_file: str | None = None,
        word_features: TextFieldEmbedder | None = None,
        teacher: Teacher | None = None,
        word_values: dict[str, Lazy[WordValue]] | None = None,
        description: Lazy[SensorimotorProbe] | None = None,
        scheme: str | None = None,
        languages: list[str] | None = None,
        shape_from_file: bool = False,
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
        heads = {k: each.construct(input_dim=width) for k, each in (word_values or {}).items()}
        self.word_values: Any = torch.nn.ModuleDict(heads)
        self.description = description and description.construct(input_dim=width)
        self._teacher = teacher
        if pretrained_file is not None:
            self._start_from(pretrained_file)

    def _start_from(self, name: str) -> None:
        own, state = self.state_dict(), state_of(packed.load(name))
        fitting = {k: t for k, t in state.items() if k in own and own[k].shape == t.shape}
        if not all(key.startswith(_OPTIONAL) for key in (own | state).keys() - fitting.keys()):
            cause = f"the weights of {name} do not fit this model"
            raise ConfigurationError(f"{cause}; import the config that made them")
        self.load_state_dict(own | fitting)

    def read_training_data(self, loader: DataLoader) -> None:
        self.basic_meaning.read_training_data(
            (_words(b["metadata"]), _literal(b["tokens"], b["tags"], b["annotated"]))
            for b in loader
        )
        if self._teacher is not None:
            self._teacher.read_training_data(_all_words(loader), self._device, self)

    @torch.no_grad()
    def fit_to_weights(self, loader: DataLoader) -> None:
        def at(layer: int | None) -> Encode:
            return lambda batch: self._encode(*self._pieces(batch), layer)[-1]

        for name, head in self.word_values.items():
            if head.fit:
                head.fit.apply(name, head, at(None), self.basic_meaning)
        if self.description is not None:
            self.description.fit(_all_words(loader), at(self.description.layer), self.basic_meaning)

    @property
    def _device(self) -> torch.device:
        return self.head.output.weight.device

    def _pieces(self, sentences: Sentences) -> tuple[list[list[int]], torch.Tensor]:
        split = word_pieces(self.encoder.model_name, list(chain(*sentences)))
        counts = torch.tensor(list(map(len, split)), device=self._device)
        return [list(chain(*words)) for words in cut(split, sentences)], counts

    def _encode(
        self, ids: list[list[int]], counts: torch.Tensor, layer: int | None = None
    ) -> tuple[torch.Tensor, ...]:
        """For each word, its sentence's vector, its own, and its own at any `layer`."""
        encoded = self.encoder(ids, also_layer=layer)
        own, whole = (pieces.mean_of_pieces(torch.cat(each), counts) for each in encoded)
        width = self.encoder.get_output_dim()
        return whole[:, :width], *own.split(width, 1)

    def _outputs(
        self, sentence: torch.Tensor, contextual: torch.Tensor, basic: torch.Tensor
    ) -> Outputs:
        with self.encoder.autocast():
            logits = self.head(sentence, contextual, basic).unsqueeze(1)
        return {LOGITS: logits} | {k: h(contextual, basic) for k, h in self.word_values.items()}

    @torch.no_grad()
    def outputs_for(self, sentences: Sentences) -> Outputs:
        """What every head gives, as numbers, for the words of the sentences in order."""
        if self.word_features is not None:
            raise ConfigurationError("a model with word_features cannot be a teacher")
        sentence, contextual = self._encode(*self._pieces(sentences))
        return self._outputs(sentence, contextual, self.basic_meaning(sentences))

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
        ids = pieces.unpadded(tokens["pieces"]["piece_ids"], counts)
        layer = self.description.layer if self.description and not self.training else None
        sentence, contextual, *middle = self._encode(ids, counts[mask], layer)
        basic = torch.zeros_like(contextual)
        if self.head.uses_basic_meaning or middle or self.word_values:
            literal = None
            if self.training and tags is not None and annotated is not None:
                literal = _literal(tokens, tags, annotated)
            basic = self.basic_meaning(_words(metadata), literal)
        enriched = basic
        if self.word_features is not None:
            others = {name: tensors for name, tensors in tokens.items() if name != "pieces"}
            enriched = basic + self.feature_map(self.word_features(others)[mask])
        outputs = self._outputs(sentence, contextual, enriched)
        logits = contextual.new_zeros(mask.shape).masked_scatter(mask, outputs[LOGITS])
        output = self._output(logits, mask, metadata, tags, annotated)
        if self.training and annotated is not None:
            output["loss"] = self._whole_loss(output["loss"], outputs, metadata, annotated[mask])
        lengths = [len(words) for words in _words(metadata)]
        vectors = {"contextual": (middle or [contextual])[0], "basic": basic}
        kept = {f"{k}_vectors": each for k, each in vectors.items()}
        kept |= {f"{name}_outputs": outputs[name] for name in self.word_values}
        return output | {key: each.detach().split(lengths) for key, each in kept.items()}

    def _whole_loss(
        self, loss: torch.Tensor, outputs: Outputs, metadata: Metadata, annotated: torch.Tensor
    ) -> torch.Tensor:
        loss = sum(value_losses.from_data(self.word_values, outputs, metadata), loss)
        if self._teacher is None:
            return loss
        taught = self._teacher.outputs(_words(metadata), loss.device)
        weights = (~annotated).unsqueeze(1).float() if self._teacher.itself else None
        wanted = taught[LOGITS].sigmoid()
        imitation = binary_cross_entropy_with_logits(outputs[LOGITS], wanted, weights)
        imitation = sum(value_losses.from_teacher(self.word_values, outputs, taught), imitation)
        return torch.lerp(loss, imitation, self._teacher.share)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        readable = super().make_output_human_readable(output_dict)
        vectors = (torch.cat(output_dict[f"{k}_vectors"]) for k in ("contextual", "basic"))
        columns: dict[str, list[Any]] = {
            key: by_dimension(values.tolist()) for key, values in self._explained(*vectors).items()
        }
        for name, head in self.word_values.items():
            if not head.training_only:
                outputs = torch.cat(output_dict[f"{name}_outputs"]).cpu().numpy()
                columns |= head.columns(name, outputs, readable["words"])
        return readable | {key: cut(each, readable["words"]) for key, each in columns.items()}

    def _explained(self, contextual: torch.Tensor, basic: torch.Tensor) -> dict[str, Any]:
        if self.description is None:
            return self.head.explain(contextual, basic)
        found = self.description.basic(basic), self.description.in_context(contextual)
        values = described(
            found[0].cpu().numpy(), found[1].cpu().numpy(), self.description.own_share
        )
        return dict(zip(("basic", "contextual"), values, strict=True))


def _words(metadata: Metadata) -> list[list[str]]:
    return [sentence["words"] for sentence in metadata]


def _all_words(loader: DataLoader) -> list[list[str]]:
    return _words([instance["metadata"] for instance in loader.iter_instances()])


def _literal(tokens: TextFieldTensors, tags: torch.Tensor, annotated: torch.Tensor) -> torch.Tensor:
    return (annotated & (tags == 0))[tokens["pieces"]["piece_counts"] > 0]
